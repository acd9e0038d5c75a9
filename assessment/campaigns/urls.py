from django.urls import include, path

from assessment.campaigns.api import campaigns as campaigns_api
from assessment.campaigns.api import invitations as invitations_api
from assessment.campaigns.api import people as people_api
from assessment.campaigns.api import reference
from assessment.campaigns.views import home, invitations, people, settings

pages = [
    path("", home.entrance, name="campaign"),
    path("settings/", settings.general, name="settings"),
    path("settings/archive/", settings.archive, name="archive-campaign"),
    path("settings/phases/", settings.phases, name="phases"),
    path("people/", people.people, name="people"),
    path("people/<int:pk>/", people.member, name="member"),
    path("teams/", people.teams, name="teams"),
    path("invitations/", invitations.invite, name="invite"),
    path("invitations/<int:pk>/", invitations.change_invitation, name="change-invitation"),
]
api = [
    path("", campaigns_api.OneCampaign.as_view(), name="api-campaign"),
    path("members/", people_api.Members.as_view(), name="api-members"),
    path("members/<int:pk>/", people_api.Member.as_view(), name="api-member"),
    path(
        "members/<int:pk>/reset-link/", people_api.MemberResetLink.as_view(), name="api-reset-link"
    ),
    path("teams/", people_api.Teams.as_view(), name="api-teams"),
    path("teams/<int:pk>/", people_api.OneTeam.as_view(), name="api-team"),
    path("invitations/", invitations_api.Invitations.as_view(), name="api-invitations"),
    path("invitations/<int:pk>/", invitations_api.OneInvitation.as_view(), name="api-invitation"),
]
urlpatterns = [
    path("", home.home, name="home"),
    path("new/", home.create, name="create-campaign"),
    path("join/<slug:secret>/", invitations.accept, name="invitation"),
    path("c/<slug:slug>/", include(pages)),
    path("api/schema/", reference.schema, name="api-schema"),
    path("api/docs/", reference.reference, name="api-docs"),
    path("api/join/<slug:secret>/", invitations_api.Acceptance.as_view(), name="api-join"),
    path("api/campaigns/", campaigns_api.Campaigns.as_view(), name="api-campaigns"),
    path("api/campaigns/<slug:slug>/", include(api)),
]
