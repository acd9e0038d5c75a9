from django.urls import path

from assessment.judging.suggestions import api, rates

urlpatterns = [
    path(
        "api/assignments/<uuid:token>/suggestions/",
        api.Suggestions.as_view(),
        name="api-suggestions",
    ),
    path(
        "api/assignments/<uuid:token>/rejections/", api.Rejections.as_view(), name="api-rejections"
    ),
    path("c/<slug:slug>/suggestion-use/", rates.page, name="suggestion-use"),
    path(
        "api/campaigns/<slug:slug>/suggestion-use/",
        rates.Rates.as_view(),
        name="api-suggestion-use",
    ),
]
