from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("results", "0001_initial")]

    operations = [
        migrations.AddIndex(
            model_name="scoresheet",
            index=models.Index(
                fields=["case", "scorer", "revision", "signature", "fingerprint"],
                name="sheets_without_values",
            ),
        ),
    ]
