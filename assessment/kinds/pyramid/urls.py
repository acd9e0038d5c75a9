from django.urls import path

from assessment.kinds.pyramid import api, views
from assessment.kinds.pyramid.auto import views as auto
from assessment.material.urls import API, CASE, PAGE

urlpatterns = [
    path(f"{PAGE}{CASE}revise/", views.revise_pyramid, name="revise-pyramid"),
    path(f"{PAGE}pyramids/<int:pk>/", views.pyramid, name="pyramid"),
    path(f"{PAGE}pyramid-auto/", auto.page, name="pyramid-auto"),
    path(f"{API}{CASE}pyramids/", api.Pyramids.as_view(), name="api-pyramids"),
    path(f"{API}pyramid-auto/", auto.Switch.as_view(), name="api-pyramid-auto"),
    path(f"{API}pyramid-auto/runs/", auto.Runs.as_view(), name="api-pyramid-auto-runs"),
]
