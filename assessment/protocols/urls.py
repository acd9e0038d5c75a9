from django.urls import path

from assessment.protocols import api
from assessment.protocols.views import protocol, questions

PAGE = "c/<slug:slug>/settings/"

urlpatterns = [
    path(f"{PAGE}protocol/", protocol.protocol, name="protocol"),
    path(f"{PAGE}questions/", questions.questions, name="questions"),
    path(f"{PAGE}new-question/", questions.question, name="new-question"),
    path(f"{PAGE}questions/<slug:metric>/", questions.question, name="question"),
    path(
        "api/campaigns/<slug:slug>/protocol/", api.CampaignProtocol.as_view(), name="api-protocol"
    ),
]
