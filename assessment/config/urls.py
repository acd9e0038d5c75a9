"""Pages are under /, a campaign's under /c/SLUG/, and the REST API under /api/."""

from django.urls import include, path

urlpatterns = [
    path("", include(f"assessment.{module}.urls"))
    for module in (
        "accounts",
        "campaigns",
        "campaigns.submission",
        "judging.workspace",
        "judging.assistance",
        "judging.oversight",
        "judging.material",
        "results",
        "exchange",
        "operations",
        "demo",
    )
]
handler400 = "assessment.operations.answers.bad_request"
handler500 = "assessment.operations.answers.server_error"
