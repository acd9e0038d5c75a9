from django.urls import path

from assessment.judging.oversight.api import judgments as judgments_api
from assessment.judging.oversight.api import planning, watching
from assessment.judging.oversight.pages import (
    assignments,
    judgments,
    linking,
    overview,
    plan,
    quality,
)

PAGE = "c/<slug:slug>/"
API = "api/campaigns/<slug:slug>/"
ONE = "assignments/<uuid:token>/"

urlpatterns = [
    path(f"{PAGE}overview/", overview.overview, name="overview"),
    path(f"{PAGE}jobs/retry/", overview.retry, name="retry-jobs"),
    path(f"{PAGE}plan/", plan.plan, name="plan"),
    path(f"{PAGE}plan/topics/", plan.assign_topics, name="assign-topics"),
    path(f"{PAGE}plan/accounts/", linking.link_accounts, name="link-accounts"),
    path(f"{PAGE}progress/", overview.progress, name="progress"),
    path(f"{PAGE}quality/", quality.quality, name="quality"),
    path(f"{PAGE}quality/disagreements/", quality.disagreements, name="disagreements"),
    path(f"{PAGE}quality/next/", quality.next_disagreement, name="next-disagreement"),
    path(f"{PAGE}assignments/", assignments.assignments, name="assignments"),
    path(f"{PAGE}{ONE}", judgments.judgments, name="judgments"),
    path(f"{PAGE}{ONE}history/", judgments.history, name="history"),
    path(f"{PAGE}{ONE}adjudicate/", judgments.adjudicate, name="adjudicate"),
    path(f"{PAGE}{ONE}withdraw/", judgments.withdraw_adjudication, name="withdraw-adjudication"),
    path(f"{PAGE}{ONE}resolve/", judgments.resolve_flag, name="resolve-flag"),
    path(f"{API}overview/", watching.Overview.as_view(), name="api-overview"),
    path(f"{API}jobs/retry/", watching.RetryJobs.as_view(), name="api-retry-jobs"),
    path(f"{API}plan/", planning.Plan.as_view(), name="api-plan"),
    path(f"{API}plan/topics/", planning.AssignTopics.as_view(), name="api-assign-topics"),
    path(f"{API}plan/accounts/", planning.LinkAccount.as_view(), name="api-link-account"),
    path(f"{API}progress/", watching.Progress.as_view(), name="api-progress"),
    path(f"{API}progress/topics/", watching.TopicsProgress.as_view(), name="api-topic-progress"),
    path(f"{API}quality/", watching.Quality.as_view(), name="api-quality"),
    path(
        f"{API}quality/disagreements/", watching.Disagreements.as_view(), name="api-disagreements"
    ),
    path(f"{API}assignments/", planning.Assignments.as_view(), name="api-assignments"),
    path(f"{API}assignments/move/", planning.Move.as_view(), name="api-move"),
    path(f"{API}assignments/withdraw/", planning.Withdraw.as_view(), name="api-withdraw"),
    path(f"{API}{ONE}judgments/", judgments_api.Judgments.as_view(), name="api-judgments"),
    path(f"{API}{ONE}history/", judgments_api.History.as_view(), name="api-history"),
    path(f"{API}{ONE}adjudication/", judgments_api.Adjudication.as_view(), name="api-adjudication"),
    path(f"{API}{ONE}resolve/", judgments_api.ResolveFlag.as_view(), name="api-resolve-flag"),
]
