from django.urls import path

from assessment.results.reference_peers import views as reference_peers

urlpatterns = [
    path("c/<slug:slug>/reference-peers/", reference_peers.page, name="reference-peers"),
    path(
        "api/campaigns/<slug:slug>/reference-peers/",
        reference_peers.Endpoint.as_view(),
        name="api-reference-peers",
    ),
]
