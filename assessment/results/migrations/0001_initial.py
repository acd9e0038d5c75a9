import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('campaigns', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Parse',
            fields=[
                ('key', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('elements', models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name='ScoreSheet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('scorer', models.CharField(max_length=20)),
                ('signature', models.CharField(blank=True, max_length=300)),
                ('revision', models.PositiveBigIntegerField(default=0)),
                ('fingerprint', models.CharField(blank=True, max_length=64)),
                ('values', models.JSONField(default=dict)),
                ('case', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='sheets', to='campaigns.case')),
            ],
            options={
                'constraints': [models.UniqueConstraint(models.F('case'), models.F('scorer'), name='one_sheet_for_a_scorer')],
            },
        ),
    ]
