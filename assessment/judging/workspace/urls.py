from django.urls import path

from assessment.judging.workspace import api

urlpatterns = [
    path("api/campaigns/<slug:slug>/next/", api.Next.as_view(), name="api-next"),
    path("api/assignments/<uuid:token>/", api.Item.as_view(), name="api-assignment"),
    path("api/assignments/<uuid:token>/changes/", api.Changes.as_view(), name="api-changes"),
]
