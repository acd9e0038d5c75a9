import io
import zipfile
from codecs import BOM_UTF8

import pytest
from django.core.management import call_command

from assessment.campaigns import jobs
from assessment.results.refresh import refresh
from tests.cast import client_of


@pytest.mark.parametrize(
    "address", ["files/exports/summaries/", "results/means/csv/?metric=rouge-2"]
)
def test_a_page_marks_its_csv_for_excel_and_the_api_does_not(campaign, organizer, address):
    campaign.peers.filter(code="1").update(code="Łódź")
    refresh(campaign)
    jobs.run_to_end(campaign)
    page = client_of(organizer).get(f"/c/bridge/{address}")
    plain = (
        client_of(organizer)
        .get(f"/api/campaigns/bridge/{address.removeprefix('files/')}")
        .getvalue()
    )
    content = page.getvalue()
    assert content == BOM_UTF8 + plain and "Łódź" in plain.decode()
    assert int(page.get("Content-Length", len(content))) == len(content)


def test_in_a_zip_from_a_page_only_the_csv_is_marked(organizer):
    def marked(address):
        archive = zipfile.ZipFile(io.BytesIO(client_of(organizer).get(address).getvalue()))
        return [name for name in archive.namelist() if archive.read(name).startswith(BOM_UTF8)]

    assert marked("/c/bridge/download/") == ["sample-run.csv"]
    assert marked("/api/campaigns/bridge/download/") == []


def test_standard_output_stays_plain(transactional_db, campaign, capsysbinary):
    call_command("export", "bridge", "summaries")
    assert capsysbinary.readouterr().out.startswith(b"topic,")
