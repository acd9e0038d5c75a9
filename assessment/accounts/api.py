"""The API for getting in, and for one's own account."""

from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.db.models import QuerySet
from drf_spectacular.authentication import SessionScheme
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from assessment.accounts import owner, people, recovery
from assessment.accounts.authentication import BearerAuthentication, signed_in
from assessment.accounts.mail import site_of
from assessment.accounts.models import ApiToken, Person
from scoring.errors import InputError


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "bearer"
    priority = 1

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From your account page."}


class CookieScheme(SessionScheme):  # type: ignore[no-untyped-call]
    target_class = "assessment.accounts.authentication.CookieAuthentication"


def received(request: Request, shape: type[serializers.Serializer[Any]]) -> dict[str, Any]:
    """The request's body in this shape, or a 400 that says what is wrong with it."""
    serializer = shape(data=request.data, partial=request.method == "PATCH")
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


class Public(APIView):
    authentication_classes = ()
    permission_classes = (AllowAny,)


class PersonSerializer(serializers.ModelSerializer[Person]):
    class Meta:
        model = Person
        fields = ["id", "name", "email", "is_owner", "confirmed"]
        read_only_fields = ["email", "is_owner", "confirmed"]


class NewPasswordSerializer(serializers.Serializer[Any]):
    password = serializers.CharField(trim_whitespace=False, validators=[validate_password])


class PasswordChangeSerializer(NewPasswordSerializer):
    current = serializers.CharField(trim_whitespace=False)


class AddressSerializer(serializers.Serializer[Any]):
    email = serializers.EmailField(max_length=254)


class NewAccountSerializer(NewPasswordSerializer, AddressSerializer):
    name = serializers.CharField(max_length=100)


class CredentialsSerializer(AddressSerializer):
    password = serializers.CharField(trim_whitespace=False)
    name = serializers.CharField(max_length=100, default="API", help_text="What the token is for.")


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at"]


class NewTokenSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    token = serializers.CharField(help_text="Shown this once.")


class Welcome(Public):
    @extend_schema(request=NewAccountSerializer, responses={201: PersonSerializer})
    def post(self, request: Request, secret: str) -> Response:
        """Create the server's owner, with the secret from the link that `serve` prints."""
        person = owner.create_owner(secret, **received(request, NewAccountSerializer))
        return Response(PersonSerializer(person).data, status=201)


class SignIn(Public):
    @extend_schema(request=CredentialsSerializer, responses={201: NewTokenSerializer})
    def post(self, request: Request) -> Response:
        """Get a token for your address and password. A token cannot make further tokens."""
        given = received(request, CredentialsSerializer)
        person = people.holder_of(request._request, given["email"], given["password"])
        if person is None:
            raise InputError("The email address or the password is wrong.")
        token, secret = people.new_token(person, given["name"])
        return Response({"id": token.pk, "token": secret}, status=201)


class Forgotten(Public):
    @extend_schema(request=AddressSerializer, responses={204: None}, operation_id="reset_mail")
    def post(self, request: Request) -> Response:
        """Have a reset link mailed, if the address has an account."""
        recovery.mail_reset_link(site_of(request), **received(request, AddressSerializer))
        return Response(status=204)


class Reset(Public):
    @extend_schema(request=NewPasswordSerializer, responses={204: None})
    def post(self, request: Request, secret: str) -> Response:
        """Set a new password with the secret from a reset link. This revokes all tokens."""
        recovery.reset_password(secret, **received(request, NewPasswordSerializer))
        return Response(status=204)


class Account(APIView):
    @extend_schema(responses=PersonSerializer)
    def get(self, request: Request) -> Response:
        """Your account."""
        return Response(PersonSerializer(signed_in(request)).data)

    @extend_schema(request=PersonSerializer, responses=PersonSerializer)
    def patch(self, request: Request) -> Response:
        """Change your name."""
        if change := received(request, PersonSerializer):
            people.rename(signed_in(request), **change)
        return self.get(request)


class Password(APIView):
    @extend_schema(request=PasswordChangeSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Change your password. This revokes all your tokens, also the one in use."""
        given = received(request, PasswordChangeSerializer)
        people.change_password(request._request, signed_in(request), **given)
        return Response(status=204)


class OwnTokens(generics.GenericAPIView[ApiToken]):
    serializer_class = TokenSerializer
    queryset = ApiToken.objects.none()

    def get_queryset(self) -> QuerySet[ApiToken]:
        return signed_in(self.request).tokens.order_by("pk")


class Tokens(OwnTokens, generics.ListAPIView[ApiToken]):
    """Your tokens."""


class Token(OwnTokens, generics.DestroyAPIView[ApiToken]):
    """Revoke a token."""
