from django.urls import path

from assessment.exchange.undoing import api, views

PAGE, API = "c/<slug:slug>/files/imports/", "api/campaigns/<slug:slug>/imports/"
urlpatterns = [
    path(PAGE, views.imports, name="imports"),
    path(f"{PAGE}<int:pk>/undo/", views.undo, name="undo-import"),
    path(API, api.Imports.as_view(), name="api-imports"),
    path(f"{API}<int:pk>/undo/", api.UndoImport.as_view(), name="api-undo-import"),
]
