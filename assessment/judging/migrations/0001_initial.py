import django.db.models.deletion
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('campaigns', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('kind', models.CharField(choices=[('topic', 'Develop a topic'), ('write', 'Write a model summary'), ('pyramid', 'Build a pyramid'), ('review', 'Review a pyramid'), ('match', 'Match a peer'), ('segment', 'Segment a model'), ('grade', 'Grade a peer'), ('rate', 'Rate a summary')], max_length=20)),
                ('item', models.CharField(max_length=80)),
                ('slot', models.PositiveSmallIntegerField(default=0)),
                ('purpose', models.CharField(choices=[('regular', 'Regular'), ('repeat', 'Repeat'), ('adjudication', 'Adjudication')], default='regular', max_length=20)),
                ('position', models.CharField(max_length=40)),
                ('status', models.CharField(choices=[('waiting', 'Waiting'), ('open', 'Open'), ('done', 'Done')], default='waiting', max_length=10)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('active_seconds', models.FloatField(default=0)),
                ('prefilled', models.BooleanField(default=False)),
                ('flag', models.TextField(blank=True)),
                ('flag_resolved', models.BooleanField(default=False)),
                ('archived', models.BooleanField(default=False)),
                ('archived_with_material', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('changed_at', models.DateTimeField(null=True)),
                ('finished_at', models.DateTimeField(null=True)),
                ('assessor', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='assignments', to=settings.AUTH_USER_MODEL)),
                ('batch', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.batch')),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='campaigns.campaign')),
                ('case', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='assignments', to='campaigns.case')),
                ('model', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaigns.summary')),
                ('summary', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='assignments', to='campaigns.summary')),
                ('topic', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='assignments', to='campaigns.topic')),
            ],
        ),
        migrations.CreateModel(
            name='Plan',
            fields=[
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='campaigns.campaign')),
                ('common_queue', models.BooleanField(default=False)),
                ('taking_part', models.JSONField(default=dict)),
                ('unfilled', models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name='QualityReport',
            fields=[
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='campaigns.campaign')),
                ('revision', models.PositiveBigIntegerField()),
                ('data', models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name='Annotation',
            fields=[
                ('assignment', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='judging.assignment')),
                ('text', models.TextField(blank=True)),
                ('nothing_matches', models.BooleanField(default=False)),
                ('recheck', models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name='Draft',
            fields=[
                ('assignment', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='judging.assignment')),
                ('text', models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name='Review',
            fields=[
                ('assignment', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='judging.assignment')),
                ('approved', models.BooleanField(null=True)),
                ('comment', models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name='Change',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.UUIDField(default=uuid.uuid4)),
                ('revision', models.PositiveIntegerField()),
                ('before', models.JSONField()),
                ('after', models.JSONField()),
                ('status', models.CharField(choices=[('waiting', 'Waiting'), ('open', 'Open'), ('done', 'Done')], max_length=10)),
                ('note', models.CharField(blank=True, max_length=200)),
                ('shown', models.JSONField(default=list)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('assignment', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.RESTRICT, related_name='changes', to='judging.assignment')),
                ('person', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Grade',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('unit', models.PositiveIntegerField()),
                ('grade', models.PositiveSmallIntegerField(null=True)),
                ('peer_units', models.JSONField(default=list)),
                ('assignment', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='grades', to='judging.assignment')),
            ],
        ),
        migrations.CreateModel(
            name='ModelUnit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('assignment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='model_units', to='judging.assignment')),
            ],
        ),
        migrations.CreateModel(
            name='Pyramid',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('state', models.CharField(choices=[('draft', 'Draft'), ('current', 'Current'), ('earlier', 'Earlier')], default='draft', max_length=10)),
                ('model_texts', models.JSONField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('batch', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.batch')),
                ('case', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='pyramids', to='campaigns.case')),
            ],
        ),
        migrations.CreateModel(
            name='Rating',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('metric', models.CharField(max_length=60)),
                ('value', models.FloatField()),
                ('assignment', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='ratings', to='judging.assignment')),
            ],
        ),
        migrations.CreateModel(
            name='SCU',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.PositiveIntegerField()),
                ('label', models.TextField()),
                ('comment', models.TextField(blank=True)),
                ('contributors', models.JSONField()),
                ('merged', models.JSONField(default=list)),
                ('split_from', models.PositiveIntegerField(null=True)),
                ('place', models.FloatField(null=True)),
                ('pyramid', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='scus', to='judging.pyramid')),
            ],
        ),
        migrations.CreateModel(
            name='SuggestionTally',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(choices=[('earlier', 'Own earlier decisions'), ('proposed', 'Proposed matches'), ('likely', 'Likely SCUs'), ('check', 'Finishing check'), ('belongs', 'SCUs for a contributor'), ('similar', 'Similar wording'), ('duplicate', 'Duplicate SCUs'), ('units', 'Likely peer units')], max_length=20)),
                ('offered', models.PositiveBigIntegerField(default=0)),
                ('taken', models.PositiveBigIntegerField(default=0)),
                ('assessor', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='Match',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.PositiveIntegerField()),
                ('contributors', models.JSONField()),
                ('comment', models.TextField(blank=True)),
                ('annotation', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='matches', to='judging.annotation')),
            ],
            options={
                'ordering': ['uid'],
            },
        ),
        migrations.AddField(
            model_name='annotation',
            name='pyramid',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='annotations', to='judging.pyramid'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['campaign', 'assessor', 'status', 'position'], name='judging_ass_campaig_72ca5e_idx'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['campaign', 'status', 'topic', 'kind', 'case', 'model', 'archived', 'batch'], name='work_by_topic'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['campaign', 'assessor', 'status', 'kind', 'archived', 'batch', 'revision', 'active_seconds', 'created_at', 'changed_at', 'finished_at'], name='work_by_assessor'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['summary', 'kind', 'purpose', 'archived', 'batch'], name='work_on_summary'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['case', 'kind'], name='work_on_case'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(condition=models.Q(('flag__gt', '')), fields=['campaign', 'flag_resolved'], name='flagged_work'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(models.F('item'), models.F('purpose'), models.F('slot'), condition=models.Q(('archived', False)), name='slot_filled_once'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(models.F('item'), models.F('purpose'), models.F('assessor'), condition=models.Q(('archived', False)), name='assessor_judges_item_once'),
        ),
        migrations.AddConstraint(
            model_name='change',
            constraint=models.UniqueConstraint(models.F('assignment'), models.F('revision'), name='revision_used_once'),
        ),
        migrations.AddConstraint(
            model_name='change',
            constraint=models.UniqueConstraint(models.F('assignment'), models.F('key'), name='change_applied_once'),
        ),
        migrations.AddConstraint(
            model_name='grade',
            constraint=models.UniqueConstraint(models.F('assignment'), models.F('unit'), name='unit_graded_once'),
        ),
        migrations.AddConstraint(
            model_name='grade',
            constraint=models.CheckConstraint(condition=models.Q(('grade__lte', 4)), name='grade_on_scale'),
        ),
        migrations.AddConstraint(
            model_name='modelunit',
            constraint=models.UniqueConstraint(models.F('assignment'), models.F('start'), name='unit_starts_once'),
        ),
        migrations.AddConstraint(
            model_name='modelunit',
            constraint=models.CheckConstraint(condition=models.Q(('start__lt', models.F('end'))), name='unit_not_empty'),
        ),
        migrations.AddConstraint(
            model_name='pyramid',
            constraint=models.UniqueConstraint(models.F('case'), models.F('version'), name='version_used_once'),
        ),
        migrations.AddConstraint(
            model_name='pyramid',
            constraint=models.UniqueConstraint(models.F('case'), models.F('state'), condition=models.Q(('state', 'earlier'), _negated=True), name='one_draft_and_one_current'),
        ),
        migrations.AddConstraint(
            model_name='rating',
            constraint=models.UniqueConstraint(models.F('assignment'), models.F('metric'), name='rated_once'),
        ),
        migrations.AddConstraint(
            model_name='scu',
            constraint=models.UniqueConstraint(models.F('pyramid'), models.F('uid'), name='uid_used_once'),
        ),
        migrations.AddConstraint(
            model_name='scu',
            constraint=models.CheckConstraint(condition=models.Q(('uid__gt', 0)), name='uid_positive'),
        ),
        migrations.AddConstraint(
            model_name='suggestiontally',
            constraint=models.UniqueConstraint(models.F('campaign'), models.F('assessor'), models.F('source'), name='one_tally_for_a_source'),
        ),
        migrations.AddConstraint(
            model_name='match',
            constraint=models.UniqueConstraint(models.F('annotation'), models.F('uid'), name='scu_matched_once'),
        ),
    ]
