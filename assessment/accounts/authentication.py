"""Who is asking."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.middleware import get_user
from django.db.models import QuerySet
from django.http import HttpRequest
from rest_framework.authentication import SessionAuthentication, TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from assessment.accounts.models import ApiToken, Person, digest
from assessment.config.prepared import first, prepared


@prepared
def _people_with(pk: int) -> QuerySet[Person]:
    return Person.objects.filter(pk=pk)


class PasswordBackend(ModelBackend):
    def get_user(self, user_id: int) -> Person | None:
        return first(_people_with(user_id))


class CookieAuthentication(SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, None] | None:
        """Gives the person themselves: each use of Django's lazy stand-in is slow."""
        return super().authenticate(request) and (get_user(request._request), None)


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[Person, ApiToken]:
        token = ApiToken.objects.select_related("person").filter(digest=digest(key)).first()
        if token is None:
            raise AuthenticationFailed("This token is unknown or was revoked.")
        return token.person, token


def signed_in(request: HttpRequest) -> Person:
    """The person behind a request. Views demand a sign-in unless they are marked otherwise."""
    assert isinstance(request.user, Person)
    return request.user


def attempted_email(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The account that a sign-in counts against, however it was capitalized."""
    return str((credentials or request.POST).get("username", "")).strip().lower()
