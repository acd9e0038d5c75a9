from django.urls import include, path

from assessment.exchange import api, pages

campaign_pages = [
    path("files/", pages.files, name="files"),
    path("files/uploads/<int:pk>/", pages.upload, name="upload"),
    path("files/exports/<slug:word>/", pages.download, name="export"),
]
campaign_api = [
    path("uploads/", api.Uploads.as_view(), name="api-uploads"),
    path("uploads/<int:pk>/", api.OneUpload.as_view(), name="api-upload"),
    path("uploads/<int:pk>/confirm/", api.UploadConfirmation.as_view(), name="api-confirm-upload"),
    path("exports/<slug:word>/", api.Exported.as_view(), name="api-export"),
]
urlpatterns = [
    path("c/<slug:slug>/", include(campaign_pages)),
    path("api/campaigns/<slug:slug>/", include(campaign_api)),
]
