import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Campaign',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slug', models.SlugField(unique=True)),
                ('name', models.CharField(max_length=200)),
                ('description', models.TextField(blank=True)),
                ('language', models.CharField(default='en', max_length=12)),
                ('protocol_data', models.JSONField(default=dict)),
                ('guidelines', models.JSONField(blank=True, default=dict)),
                ('data_agreement', models.TextField(blank=True)),
                ('phase', models.CharField(choices=[('preparation', 'Preparation'), ('submission', 'Submission'), ('assessment', 'Assessment'), ('released', 'Released')], default='preparation', max_length=20)),
                ('preparation_deadline', models.DateTimeField(blank=True, null=True)),
                ('submission_deadline', models.DateTimeField(blank=True, null=True)),
                ('assessment_deadline', models.DateTimeField(blank=True, null=True)),
                ('pyramid_auto', models.BooleanField(default=False)),
                ('archived', models.BooleanField(default=False)),
                ('published', models.BooleanField(default=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('published', models.BooleanField(db_index=True, default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='batches', to='campaigns.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='Document',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('code', models.CharField(max_length=200)),
                ('headline', models.TextField(blank=True)),
                ('date', models.DateTimeField(blank=True, null=True)),
                ('text', models.TextField(blank=True)),
                ('batch', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.batch')),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='campaigns.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='DocumentSet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.CharField(blank=True, max_length=20)),
                ('position', models.PositiveSmallIntegerField(default=0)),
                ('batch', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.batch')),
                ('documents', models.ManyToManyField(blank=True, related_name='sets', to='campaigns.document')),
            ],
        ),
        migrations.CreateModel(
            name='Case',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('words', models.PositiveIntegerField(default=0)),
                ('revision', models.PositiveBigIntegerField(default=1)),
                ('batch', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.batch')),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cases', to='campaigns.campaign')),
                ('document_set', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cases', to='campaigns.documentset')),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.CharField(max_length=200)),
                ('subject', models.CharField(blank=True, max_length=200)),
                ('revision', models.PositiveBigIntegerField(default=0)),
                ('priority', models.SmallIntegerField(default=0)),
                ('status', models.CharField(choices=[('pending', 'Pending'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed')], default='pending', max_length=10)),
                ('attempts', models.PositiveIntegerField(default=0)),
                ('lease_until', models.DateTimeField(null=True)),
                ('error', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='campaigns.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='Peer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('code', models.CharField(max_length=200)),
                ('name', models.CharField(blank=True, max_length=200)),
                ('kind', models.CharField(choices=[('system', 'System'), ('baseline', 'Baseline'), ('human', 'Human')], default='system', max_length=20)),
                ('priority', models.PositiveSmallIntegerField(default=1)),
                ('summarizer', models.CharField(blank=True, max_length=40)),
                ('archived', models.BooleanField(default=False)),
                ('author', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
                ('batch', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.batch')),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='peers', to='campaigns.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='Submission',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('file_name', models.CharField(max_length=255)),
                ('sha256', models.CharField(max_length=64)),
                ('summaries', models.PositiveIntegerField(default=0)),
                ('cuts', models.JSONField(default=list)),
                ('late', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('peer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='submissions', to='campaigns.peer')),
                ('person', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Summary',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('submitted_text', models.TextField(blank=True)),
                ('text', models.TextField(blank=True, null=True)),
                ('origin', models.PositiveSmallIntegerField(default=2)),
                ('is_model', models.BooleanField(default=False)),
                ('units', models.JSONField(blank=True, null=True)),
                ('batch', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.batch')),
                ('case', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='summaries', to='campaigns.case')),
                ('peer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='summaries', to='campaigns.peer')),
            ],
        ),
        migrations.CreateModel(
            name='Team',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='teams', to='campaigns.campaign')),
            ],
        ),
        migrations.AddField(
            model_name='peer',
            name='team',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='peers', to='campaigns.team'),
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('organizer', 'Organizer'), ('assessor', 'Assessor'), ('team', 'Team')], max_length=20)),
                ('code', models.CharField(blank=True, max_length=100)),
                ('active', models.BooleanField(default=True)),
                ('agreed_at', models.DateTimeField(null=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='campaigns.campaign')),
                ('person', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='memberships', to=settings.AUTH_USER_MODEL)),
                ('conflicts', models.ManyToManyField(blank=True, related_name='conflicted', to='campaigns.team')),
                ('team', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='memberships', to='campaigns.team')),
            ],
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('role', models.CharField(choices=[('organizer', 'Organizer'), ('assessor', 'Assessor'), ('team', 'Team')], max_length=20)),
                ('email', models.EmailField(blank=True, max_length=254)),
                ('expires_at', models.DateTimeField()),
                ('used_at', models.DateTimeField(null=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='campaigns.campaign')),
                ('made_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('team', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to='campaigns.team')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Topic',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('code', models.CharField(max_length=200)),
                ('title', models.TextField(blank=True)),
                ('narrative', models.TextField(blank=True)),
                ('selector', models.CharField(blank=True, max_length=10)),
                ('archived', models.BooleanField(default=False)),
                ('assessor', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('batch', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.batch')),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='topics', to='campaigns.campaign')),
                ('developer', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddField(
            model_name='documentset',
            name='topic',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sets', to='campaigns.topic'),
        ),
        migrations.AddConstraint(
            model_name='document',
            constraint=models.UniqueConstraint(models.F('campaign'), models.F('code'), name='document_code_unique'),
        ),
        migrations.AddConstraint(
            model_name='case',
            constraint=models.UniqueConstraint(models.F('document_set'), models.F('words'), name='case_unique'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['status', 'priority', 'id'], name='campaigns_j_status_23e136_idx'),
        ),
        migrations.AddConstraint(
            model_name='job',
            constraint=models.UniqueConstraint(models.F('campaign'), models.F('action'), models.F('subject'), condition=models.Q(('status', 'pending')), name='one_pending_job_for_a_subject'),
        ),
        migrations.AddIndex(
            model_name='summary',
            index=models.Index(fields=['peer', 'batch', 'is_model', 'case'], name='campaigns_s_peer_id_6b6e83_idx'),
        ),
        migrations.AddConstraint(
            model_name='summary',
            constraint=models.UniqueConstraint(models.F('case'), models.F('peer'), name='summary_unique'),
        ),
        migrations.AddConstraint(
            model_name='team',
            constraint=models.UniqueConstraint(models.F('campaign'), models.F('name'), name='team_name_unique'),
        ),
        migrations.AddConstraint(
            model_name='peer',
            constraint=models.UniqueConstraint(models.F('campaign'), models.F('code'), name='peer_code_unique'),
        ),
        migrations.AddConstraint(
            model_name='membership',
            constraint=models.UniqueConstraint(models.F('person'), models.F('campaign'), models.F('role'), name='membership_unique'),
        ),
        migrations.AddConstraint(
            model_name='membership',
            constraint=models.UniqueConstraint(models.F('campaign'), models.F('code'), condition=models.Q(('code', ''), _negated=True), name='assessor_code_unique'),
        ),
        migrations.AddConstraint(
            model_name='membership',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('role', 'team'), ('team__isnull', False)), models.Q(models.Q(('role', 'team'), _negated=True), ('team__isnull', True)), _connector='OR'), name='only_team_members_have_a_team'),
        ),
        migrations.AddConstraint(
            model_name='topic',
            constraint=models.UniqueConstraint(models.F('campaign'), models.F('code'), name='topic_code_unique'),
        ),
        migrations.AddConstraint(
            model_name='documentset',
            constraint=models.UniqueConstraint(models.F('topic'), models.F('label'), name='set_label_unique'),
        ),
    ]
