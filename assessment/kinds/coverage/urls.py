from django.urls import path

from assessment.kinds.coverage import api, views
from assessment.material.urls import API, PAGE, SUMMARY

urlpatterns = [
    path(f"{PAGE}{SUMMARY}units/", views.edit_units, name="edit-units"),
    path(f"{API}{SUMMARY}units/", api.Units.as_view(), name="api-units"),
]
