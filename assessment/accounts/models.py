"""People, and the secrets that let them in. Only hashes of secrets are stored."""

import hashlib
import secrets
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models


class People(BaseUserManager["Person"]):
    def get_by_natural_key(self, email: str | None) -> "Person":
        return self.get(email=(email or "").lower())


class Person(AbstractBaseUser):
    # Lower case. Assessors named in imported files have none, and so cannot sign in.
    email = models.EmailField(unique=True, null=True)
    name = models.CharField(max_length=100)
    is_owner = models.BooleanField(default=False)
    # Whether the address is known to be its holder's. Anyone with an invitation can type any.
    confirmed = models.BooleanField(default=False, db_default=False)

    objects: ClassVar[People] = People()
    USERNAME_FIELD = "email"

    def __str__(self) -> str:
        return self.name


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class Secret(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    def issue(self) -> str:
        """Save with a new secret, and return it: this is the only time that it is known."""
        secret = secrets.token_urlsafe(32)
        self.digest = digest(secret)
        self.save()
        return secret


class ApiToken(Secret):
    person = models.ForeignKey(Person, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)


class OwnerLink(Secret):
    """Lets its holder create the owner of a server that has none."""


class ResetLink(Secret):
    """Lets its holder choose a person's password."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="reset_links")
    # Null where it was mailed to the person, or made on the server's command line.
    made_by = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")


class SentForm(models.Model):
    """A form that must not act again. See sent_forms.py."""

    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    # Where it led; null while it is being handled.
    location = models.TextField(null=True)
