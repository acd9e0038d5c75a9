from django.urls import path

from assessment.judging.assistance import api

urlpatterns = [
    path(
        "api/assignments/<uuid:token>/suggestions/",
        api.Suggestions.as_view(),
        name="api-suggestions",
    ),
]
