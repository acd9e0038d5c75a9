from django.db import migrations

TABLES = ("Match", "Annotation", "Draft", "Grade", "ModelUnit", "Rating", "Review")


class Migration(migrations.Migration):
    dependencies = [("judging", "0003_judgments_as_entries")]
    operations = [migrations.DeleteModel(name) for name in TABLES]
