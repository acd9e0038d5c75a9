from django.db import migrations
from django.db.models import F

from assessment.config.editions import new_key
from assessment.config.rows import in_groups
from assessment.judging.migrations import _version1

MOVED = {
    "judging.oversight.planning.planner.assign_work": "planning.planner.assign_work",
    "judging.oversight.quality.report.measure_quality": "quality.report.measure_quality",
    "results.analyses.answers.analyse": "results.analyses.cache.analyse",
}


def convert(apps, schema_editor):
    def rows(label):
        return apps.get_model(label)._base_manager

    for pk in list(rows("judging.pyramid").values_list("pk", flat=True)):
        rows("judging.pyramid").filter(pk=pk).update(key=new_key())
    for table in _version1.TABLES:
        for ids in in_groups(list(rows(table).order_by("pk").values_list("pk", flat=True))):
            _version1.absorb(apps, table, list(rows(table).filter(pk__in=ids).values()))
    for campaign in rows("campaigns.campaign").all():
        _version1.settle(apps, campaign)
    # Reopened judgments count again.
    rows("campaigns.case").update(revision=F("revision") + 1)
    for old, new in MOVED.items():
        rows("campaigns.job").filter(action=f"assessment.{old}").update(action=f"assessment.{new}")


class Migration(migrations.Migration):
    dependencies = [("judging", "0002_versions_and_drafts")]
    operations = [migrations.RunPython(convert)]
