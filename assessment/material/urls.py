from django.urls import path

from assessment.material import api
from assessment.material.views import documents, forms, removing, summaries, topics

PAGE = "c/<slug:slug>/"
API = "api/campaigns/<slug:slug>/"
TOPIC, DOCUMENT = "topics/<int:pk>/", "documents/<int:pk>/"
PEER, SUMMARY, CASE = "peers/<int:pk>/", "summaries/<int:pk>/", "cases/<int:pk>/"

urlpatterns = [
    path(f"{PAGE}topics/", topics.topics, name="material"),
    path(f"{PAGE}{TOPIC}", topics.topic, name="topic"),
    path(f"{PAGE}{TOPIC}sets/", topics.edit_sets, name="edit-sets"),
    path(f"{PAGE}{CASE}", topics.case, name="case"),
    path(f"{PAGE}{CASE}add/", summaries.add_summary, name="new-summary"),
    path(f"{PAGE}documents/", documents.documents, name="documents"),
    path(f"{PAGE}{DOCUMENT}", documents.document, name="document"),
    path(f"{PAGE}peers/", summaries.peers, name="peers"),
    path(f"{PAGE}{PEER}", summaries.peer, name="peer"),
    path(f"{PAGE}{SUMMARY}", summaries.summary, name="summary"),
    path(f"{PAGE}{SUMMARY}edit/", summaries.edit_summary, name="edit-summary"),
    path(f"{API}topics/", api.Topics.as_view(), name="api-topics"),
    path(f"{API}{TOPIC}", api.OneTopic.as_view(), name="api-topic"),
    path(f"{API}{TOPIC}sets/", api.Sets.as_view(), name="api-sets"),
    path(f"{API}cases/", api.Cases.as_view(), name="api-cases"),
    path(f"{API}documents/", api.Documents.as_view(), name="api-documents"),
    path(f"{API}{DOCUMENT}", api.OneDocument.as_view(), name="api-document"),
    path(f"{API}peers/", api.Peers.as_view(), name="api-peers"),
    path(f"{API}{PEER}", api.OnePeer.as_view(), name="api-peer"),
    path(f"{API}summaries/", api.Summaries.as_view(), name="api-summaries"),
    path(f"{API}{SUMMARY}", api.OneSummary.as_view(), name="api-summary"),
]
for noun, one in {"topic": TOPIC, "document": DOCUMENT, "peer": PEER, "summary": SUMMARY}.items():
    consequences = api.Consequences.as_view(noun=noun)
    urlpatterns += [
        path(f"{PAGE}{one}remove/", removing.remove, {"noun": noun}, name=f"remove-{noun}"),
        path(f"{API}{one}removal/", consequences, name=f"api-remove-{noun}"),
    ]
for noun, one in {"topic": TOPIC, "document": DOCUMENT, "peer": PEER}.items():
    urlpatterns += [
        path(f"{PAGE}{noun}s/new/", forms.add_or_correct, {"noun": noun}, name=f"new-{noun}"),
        path(f"{PAGE}{one}edit/", forms.add_or_correct, {"noun": noun}, name=f"edit-{noun}"),
    ]
for noun, one in {"topic": TOPIC, "peer": PEER}.items():
    bring_back, name = api.BringBack.as_view(noun=noun), f"bring-back-{noun}"
    urlpatterns += [
        path(f"{PAGE}{one}bring-back/", removing.bring_back, {"noun": noun}, name=name),
        path(f"{API}{one}bring-back/", bring_back, name=f"api-{name}"),
    ]
