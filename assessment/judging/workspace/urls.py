from django.urls import path

from assessment.judging.guidelines import views as guidelines
from assessment.judging.workspace import api, background, views

ASSIGNMENT = "api/assignments/<uuid:token>/"
CAMPAIGN = "api/campaigns/<slug:slug>/"

urlpatterns = [
    path("c/<slug:slug>/work/", views.home, name="work"),
    path("c/<slug:slug>/guidelines/", guidelines.edit, name="guidelines"),
    path("a/<uuid:token>/", views.shell, name="assignment"),
    path("api/session/", api.Session.as_view(), name="api-session"),
    path(f"{CAMPAIGN}work/", api.Work.as_view(), name="api-work"),
    path(f"{CAMPAIGN}next/", api.Next.as_view(), name="api-next"),
    path(f"{CAMPAIGN}guidelines/", guidelines.Guidelines.as_view(), name="api-guidelines"),
    path(ASSIGNMENT, api.Item.as_view(), name="api-assignment"),
    path(f"{ASSIGNMENT}changes/", api.Changes.as_view(), name="api-changes"),
    path(f"{ASSIGNMENT}hand-back/", api.HandBack.as_view(), name="api-hand-back"),
    path(f"{ASSIGNMENT}hand-in/", api.HandIn.as_view(), name="api-hand-in"),
    path(f"{ASSIGNMENT}earlier/", background.Earlier.as_view(), name="api-earlier"),
    path(f"{ASSIGNMENT}documents/", background.Readings.as_view(), name="api-readings"),
    path(f"{ASSIGNMENT}documents/<int:pk>/", background.ReadingText.as_view(), name="api-reading"),
]
