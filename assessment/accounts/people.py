"""Creating an account, and what its holder can do with it."""

from django.contrib import auth
from django.db import IntegrityError, transaction
from django.http import HttpRequest

from assessment.accounts.models import ApiToken, Person
from scoring.errors import InputError


def _check_password(person: Person, password: str) -> None:
    address = person.email or ""
    if password.strip().lower() in (address, address.partition("@")[0]):
        raise InputError("The password may not be your email address, which others know.")


def create_person(name: str, email: str, password: str, is_owner: bool = False) -> Person:
    person = Person(name=name, email=email.lower(), is_owner=is_owner, confirmed=is_owner)
    _check_password(person, password)
    person.set_password(password)
    try:
        with transaction.atomic():
            person.save()
    except IntegrityError:
        raise InputError(f"{person.email} has an account already. Sign in with it.") from None
    return person


def sign_in(request: HttpRequest, person: Person) -> None:
    """For someone who has proved who they are by a secret link."""
    auth.login(request, person, "assessment.accounts.authentication.PasswordBackend")


def holder_of(request: HttpRequest, email: str | None, password: str) -> Person | None:
    """Wrong guesses count towards the lockout, as on the sign-in page."""
    return auth.authenticate(request, username=email, password=password)


def confirm_address(person: Person, confirmed: bool = True) -> None:
    person.confirmed = confirmed
    person.save(update_fields=["confirmed"])


def vouch_for(person: Person, by: Person, confirmed: bool = True) -> None:
    if not by.is_owner:
        raise InputError("Only the server's owner can confirm an address.")
    if not person.email:
        raise InputError(f"{person} has no address.")
    confirm_address(person, confirmed)


def doubtful_addresses() -> set[str]:
    """Those of accounts that someone can get into, and who may be anyone."""
    doubtful = Person.objects.filter(confirmed=False, is_owner=False).exclude(email=None)
    return {str(it.email) for it in doubtful.only("email", "password") if it.has_usable_password()}


def rename(person: Person, name: str) -> None:
    person.name = name
    person.save(update_fields=["name"])


@transaction.atomic
def set_password(person: Person, password: str) -> None:
    """This ends all that the old one let someone keep: sessions, reset links and API tokens."""
    _check_password(person, password)
    person.set_password(password)
    person.save(update_fields=["password"])
    person.reset_links.all().delete()
    person.tokens.all().delete()


def change_password(request: HttpRequest, person: Person, current: str, password: str) -> None:
    if holder_of(request, person.email, current) is None:
        raise InputError("The current password is wrong.")
    set_password(person, password)
    if request.session.session_key:
        auth.update_session_auth_hash(request, person)


def new_token(person: Person, name: str) -> tuple[ApiToken, str]:
    token = ApiToken(person=person, name=name)
    return token, token.issue()
