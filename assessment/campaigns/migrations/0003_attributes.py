from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0002_versions_and_drafts'),
    ]

    operations = [
        migrations.AddField(
            model_name='peer',
            name='attributes',
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name='topic',
            name='attributes',
            field=models.JSONField(blank=True, default=dict),
        ),
    ]
