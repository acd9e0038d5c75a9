"""The one way to ask before something that cannot be undone, or that touches much."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

_CONFIRMED = "confirmed"


def is_confirmed(request: HttpRequest) -> bool:
    return _CONFIRMED in request.POST


def ask_first(
    request: HttpRequest,
    question: str,
    effects: Iterable[str | list[str]],
    action: str,
    back: str = "",
    seen: Mapping[str, object] = {},
    **context: Any,
) -> HttpResponse:
    """A page whose button, `action`, sends the same form again as confirmed. Without an action
    there is only the way back. `seen` goes along, to tell whether the effects have changed since.
    """
    sent = {name: values for name, values in request.POST.lists() if name != "csrfmiddlewaretoken"}
    fields = sent | {name: [value] for name, value in {**seen, _CONFIRMED: "yes"}.items()}
    context |= {
        "question": question,
        "effects": [(it, isinstance(it, list)) for it in effects if it],
        "action": action,
        "back": back or request.get_full_path(),
        "fields": [(name, value) for name, values in fields.items() for value in values],
    }
    return render(request, "confirm.html", context)
