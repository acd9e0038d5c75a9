"""Documents, in sets and in the pool."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from assessment.campaigns.access import Access
from assessment.campaigns.views import common
from assessment.material import browsing
from assessment.material.views import forms


@common.organizers_page
@require_safe
def documents(request: HttpRequest, access: Access) -> HttpResponse:
    chosen = common.cleaned(forms.SearchForm(request.GET))
    found = browsing.documents(access.campaign, chosen["search"], chosen["only"])
    page = common.page_of(request, found.prefetch_related("sets__topic"))
    template, groups = "material/documents.html", browsing.DOCUMENT_GROUPS
    return common.show(request, access, template, "material", page=page, groups=groups, **chosen)


@common.organizers_page
@require_safe
def document(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    found = get_object_or_404(access.campaign.documents.prefetch_related("sets__topic"), pk=pk)
    return common.show(request, access, "material/document.html", "material", document=found)
