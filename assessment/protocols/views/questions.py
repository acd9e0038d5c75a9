"""The questions on which assessors rate a summary."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from msgspec import structs

from assessment.accounts.forms import refusals_shown
from assessment.campaigns.access import Access, campaign_page
from assessment.campaigns.models import Campaign, Role
from assessment.campaigns.protocol import QUALITY_QUESTIONS, STANDARD_QUESTIONS, Protocol, Question
from assessment.campaigns.protocol_rules import is_built_in
from assessment.campaigns.setup import first_free
from assessment.config.confirmation import ask_first, is_confirmed
from assessment.config.edit_forms import EditForm
from assessment.protocols.changes import change_protocol
from assessment.protocols.views.protocol import saved
from scoring.errors import InputError

SCALES = {"1-5": (1, 5), "1-10": (1, 10), "0-100": (0, 100)}
READY_MADE = {"duc": ("The five DUC quality questions", QUALITY_QUESTIONS)} | {
    question.metric: (question.title, (question,))
    for question in STANDARD_QUESTIONS
    if question not in QUALITY_QUESTIONS
}


class QuestionForm(EditForm):
    title = forms.CharField(max_length=100, help_text="Short, such as “Faithfulness”.")
    text = forms.CharField(
        label="Question",
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 2, "dir": "auto"}),
        help_text="What the assessor is asked.",
    )
    scale = forms.ChoiceField(
        choices={key: key.replace("-", " to ") for key in SCALES} | {"other": "Another scale"},
        initial="1-5",
        widget=forms.RadioSelect,
    )
    low = forms.IntegerField(label="Lowest point", required=False)
    high = forms.IntegerField(label="Highest point", required=False)
    labels = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 5, "dir": "auto"}),
        help_text="Optional. One on each line, lowest first: one for each end of the scale, "
        "or one for each point.",
    )
    lower = forms.BooleanField(
        label="A lower answer is better",
        required=False,
        help_text="As with a count of errors. The results then rank the lowest mean first.",
    )
    blind = forms.BooleanField(
        label="Ask it blind",
        required=False,
        help_text="The assessor answers before seeing the topic, its documents or any model. "
        "This suits questions about language.",
    )
    metric = forms.CharField(
        label="Metric name",
        required=False,
        max_length=60,
        help_text="What tables and exports call it. Leave this empty to make it from the title.",
    )

    def __init__(self, data: Any, question: Question | None, protocol: Protocol) -> None:
        initial = {}
        if question:
            scale = f"{question.low}-{question.high}"
            initial = structs.asdict(question) | {
                "scale": scale if scale in SCALES else "other",
                "labels": "\n".join(question.labels),
                "lower": question.metric in protocol.lower_is_better,
            }
        super().__init__(data, initial=initial)

    def question(self, protocol: Protocol) -> Question:
        given = self.cleaned_data
        low, high = SCALES.get(given["scale"]) or (given["low"], given["high"])
        if low is None or high is None:
            raise InputError("Give the lowest and the highest point of your scale.")
        metric = given["metric"] or self.initial.get("metric") or _metric(given["title"], protocol)
        labels = tuple(filter(None, map(str.strip, given["labels"].splitlines())))
        return Question(metric, given["title"], given["text"], low, high, labels, given["blind"])


def _metric(title: str, protocol: Protocol) -> str:
    """A free metric name, made from the title."""
    stem = slugify(title.replace("_", " "))[:45].strip("-") or "question"
    if is_built_in(stem, protocol):
        stem = f"rated-{stem}"
    return first_free(stem, {question.metric for question in protocol.questions})


def _not_asked_yet(protocol: Protocol, offered: Sequence[Question]) -> list[Question]:
    asked = {question.metric for question in protocol.questions}
    # A task may have a question of that name, on another scale.
    named = (
        structs.replace(it, metric=f"rated-{it.metric}") if is_built_in(it.metric, protocol) else it
        for it in offered
    )
    return [question for question in named if question.metric not in asked]


def _ask(
    request: HttpRequest,
    campaign: Campaign,
    questions: Sequence[Question],
    lower: Mapping[str, bool] = {},
) -> HttpResponse:
    """`lower` says, by metric, whether a lower answer is now the better one."""
    old = campaign.protocol
    gone = {question.metric for question in old.questions} - {it.metric for it in questions}
    flags = {metric: metric not in gone for metric in old.lower_is_better} | dict(lower)
    protocol = structs.replace(
        old, questions=tuple(questions), lower_is_better=tuple(m for m in flags if flags[m])
    )
    saved(request, change_protocol(campaign, protocol))
    return redirect("questions", campaign.slug)


@campaign_page(Role.ORGANIZER)
def questions(request: HttpRequest, access: Access) -> HttpResponse:
    protocol = access.campaign.protocol
    if request.method == "POST":
        gone = [it for it in protocol.questions if it.metric == request.POST.get("remove")]
        if gone and not is_confirmed(request):
            effect = "Assessors are no longer asked it, and its wording and labels are deleted."
            removing = f"Remove the question “{gone[0].title}”?"
            return ask_first(request, removing, [effect], "Remove it", section="settings")
        asked = [it for it in protocol.questions if it not in gone]
        if ready_made := READY_MADE.get(request.POST.get("add", "")):
            asked += _not_asked_yet(protocol, ready_made[1])
        for place, question in enumerate(asked[1:]):
            if question.metric == request.POST.get("up"):
                asked.insert(place, asked.pop(place + 1))
        try:
            return _ask(request, access.campaign, asked)
        except InputError as error:
            messages.error(request, str(error))
            return redirect(request.path)
    offers = {key: title for key, (title, it) in READY_MADE.items() if _not_asked_yet(protocol, it)}
    context = {"section": "settings", "questions": protocol.questions, "offers": offers}
    context["lower"] = protocol.lower_is_better
    return render(request, "campaigns/questions.html", context)


@campaign_page(Role.ORGANIZER)
def question(request: HttpRequest, access: Access, metric: str = "") -> HttpResponse:
    protocol = access.campaign.protocol
    asked = {question.metric: question for question in protocol.questions}
    if metric and metric not in asked:
        raise Http404
    form = QuestionForm(request.POST or None, asked.get(metric), protocol)
    if form.is_valid():
        with refusals_shown(form):
            new = form.question(protocol)
            changed = list((asked | {metric: new}).values())
            return _ask(request, access.campaign, changed, {new.metric: form.cleaned_data["lower"]})
    context = {"section": "settings", "form": form, "question": asked.get(metric)}
    return render(request, "campaigns/question.html", context)
