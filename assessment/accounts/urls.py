from django.contrib.auth.views import LogoutView
from django.urls import path

from assessment.accounts import api, views

urlpatterns = [
    path("welcome/<slug:secret>/", views.welcome, name="welcome"),
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("reset/", views.forgotten, name="forgotten"),
    path("reset/<slug:secret>/", views.reset, name="reset"),
    path("account/", views.account, name="account"),
    path("account/tokens/<int:pk>/revoke/", views.revoke_token, name="revoke-token"),
    path("api/welcome/<slug:secret>/", api.Welcome.as_view(), name="api-welcome"),
    path("api/sign-in/", api.SignIn.as_view(), name="api-sign-in"),
    path("api/reset/", api.Forgotten.as_view(), name="api-forgotten"),
    path("api/reset/<slug:secret>/", api.Reset.as_view(), name="api-reset"),
    path("api/account/", api.Account.as_view(), name="api-account"),
    path("api/account/password/", api.Password.as_view(), name="api-password"),
    path("api/account/tokens/", api.Tokens.as_view(), name="api-tokens"),
    path("api/account/tokens/<int:pk>/", api.Token.as_view(), name="api-token"),
]
