import django.db.models.deletion
import django.utils.timezone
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
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField(null=True)),
                ('format', models.PositiveSmallIntegerField()),
                ('note', models.TextField(blank=True)),
                ('reveal_names', models.BooleanField(default=False)),
                ('reveal_models', models.BooleanField(default=False)),
                ('preview', models.BooleanField(default=False)),
                ('missing', models.JSONField(default=list)),
                ('confirmed', models.BooleanField(default=False)),
                ('source', models.CharField(blank=True, max_length=100)),
                ('aliases', models.JSONField(default=dict)),
                ('content', models.JSONField(default=dict)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('made_at', models.DateTimeField(null=True)),
                ('published_at', models.DateTimeField(null=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='releases', to='campaigns.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='ReleasedCase',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('content', models.JSONField()),
                ('release', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cases', to='results.release')),
            ],
        ),
        migrations.CreateModel(
            name='ReleasedTables',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('metric', models.CharField(max_length=200)),
                ('content', models.JSONField()),
                ('release', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tables', to='results.release')),
            ],
        ),
        migrations.CreateModel(
            name='ReleasedTeam',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('content', models.JSONField(default=dict)),
                ('release', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='teams', to='results.release')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.team')),
            ],
        ),
        migrations.CreateModel(
            name='ReleasedSummary',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('peer', models.CharField(max_length=200)),
                ('content', models.JSONField()),
                ('case', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='results.releasedcase')),
                ('team', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='summaries', to='results.releasedteam')),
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
        ),
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=64)),
                ('stamp', models.CharField(blank=True, max_length=64)),
                ('changed_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('awaited', models.BooleanField(default=False)),
                ('question', models.JSONField(default=dict)),
                ('refusal', models.TextField(blank=True)),
                ('content', models.BinaryField(default=bytes)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='campaigns.campaign')),
            ],
            options={
                'constraints': [models.UniqueConstraint(models.F('campaign'), models.F('key'), name='one_answer_to_a_question')],
            },
        ),
        migrations.AddConstraint(
            model_name='release',
            constraint=models.UniqueConstraint(models.F('campaign'), models.F('number'), name='release_numbered_once'),
        ),
        migrations.AddConstraint(
            model_name='releasedsummary',
            constraint=models.UniqueConstraint(models.F('team'), models.F('number'), name='summary_released_once'),
        ),
        migrations.AddConstraint(
            model_name='scoresheet',
            constraint=models.UniqueConstraint(models.F('case'), models.F('scorer'), name='one_sheet_for_a_scorer'),
        ),
    ]
