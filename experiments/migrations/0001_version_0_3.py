import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import experiments.runs.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0003_version_0_3"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="AlignerChoice",
            fields=[
                (
                    "archive",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="corpus.archive",
                    ),
                ),
                (
                    "model",
                    models.TextField(help_text="A name on the hub or a folder; empty for none"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ranking",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("inputs", models.CharField(max_length=32)),
                ("lines", models.IntegerField()),
                (
                    "unjudged",
                    models.IntegerField(help_text="Lines that would pass whatever their fit"),
                ),
                (
                    "recording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ranking",
                        to="corpus.recording",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        default=experiments.runs.models.new_key,
                        help_text="Names folders",
                        max_length=16,
                        unique=True,
                    ),
                ),
                ("task", models.CharField(default="asr", max_length=12)),
                ("name", models.TextField()),
                ("started_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "folder",
                    models.TextField(help_text="Of a release that this home does not store"),
                ),
                (
                    "fingerprint",
                    models.CharField(
                        help_text="The release's, as the run last saw it", max_length=16
                    ),
                ),
                (
                    "is_private",
                    models.BooleanField(default=False, help_text="Not for distribution"),
                ),
                (
                    "is_foreign",
                    models.BooleanField(
                        default=False, help_text="It or a parent read such a folder"
                    ),
                ),
                ("languages", models.JSONField(default=list, help_text="Their codes")),
                ("model", models.TextField(help_text="The name or folder of the pretrained one")),
                (
                    "is_continued",
                    models.BooleanField(default=False, help_text="From its parent's weights"),
                ),
                ("settings", models.JSONField(default=dict)),
                ("decoding", models.JSONField(default=dict)),
                ("device", models.CharField(default="auto", max_length=4)),
                (
                    "slice_seconds",
                    models.FloatField(default=0, help_text="Of training between two saves"),
                ),
                (
                    "identity",
                    models.CharField(help_text="Digest of what was asked for", max_length=32),
                ),
                (
                    "terms",
                    models.JSONField(
                        default=list, help_text="Of its collections, as the release has them"
                    ),
                ),
                (
                    "left_out",
                    models.JSONField(default=dict, help_text="Numbers of clips, by reason"),
                ),
                ("notes", models.JSONField(default=list)),
                (
                    "versions",
                    models.JSONField(default=dict, help_text="Of the libraries that trained it"),
                ),
                (
                    "training",
                    models.JSONField(help_text="How far that has come, with its curves", null=True),
                ),
                (
                    "restarts",
                    models.IntegerField(
                        default=0, help_text="Times that a removal undid its training"
                    ),
                ),
                (
                    "files",
                    models.JSONField(default=dict, help_text="The kept model's checksums, by file"),
                ),
                ("size", models.BigIntegerField(default=0, help_text="The kept model's, in bytes")),
                (
                    "copies",
                    models.JSONField(
                        default=list, help_text="Folders that the model was written to"
                    ),
                ),
                (
                    "withdrawn_at",
                    models.DateTimeField(help_text="It learnt from removed material", null=True),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "build",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="run",
                        to="corpus.build",
                    ),
                ),
                ("collections", models.ManyToManyField(related_name="+", to="corpus.collection")),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="children",
                        to="experiments.run",
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="runs",
                        to="corpus.release",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Material",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("recording_key", models.TextField(db_index=True)),
                ("collection", models.TextField(help_text="As the release names it")),
                ("session", models.TextField()),
                ("language", models.TextField()),
                ("split", models.CharField(max_length=5)),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("release", "The release's split"),
                            ("session", "A whole session, placed by the run"),
                            ("part", "Part of a session, placed by the run"),
                            ("machine", "Machine-labelled"),
                        ],
                        max_length=7,
                    ),
                ),
                (
                    "part",
                    models.TextField(
                        default="", help_text="The batch of machine labels that it came in"
                    ),
                ),
                ("clip_ids", models.JSONField()),
                ("clips", models.IntegerField()),
                ("ms", models.BigIntegerField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="material",
                        to="experiments.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Evaluation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "test_set",
                    models.TextField(
                        default="", help_text="An outside one's name; empty for the run's"
                    ),
                ),
                (
                    "is_before",
                    models.BooleanField(default=False, help_text="Of the model as it came"),
                ),
                (
                    "place",
                    models.TextField(default="", help_text="An outside set's folder or file"),
                ),
                (
                    "language",
                    models.TextField(
                        default="", help_text="For an outside set's lines that name none"
                    ),
                ),
                ("is_complete", models.BooleanField(default=False)),
                (
                    "summary",
                    models.JSONField(help_text="Its scores; none if it has no line", null=True),
                ),
                ("notes", models.JSONField(default=list)),
                (
                    "build",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="evaluation",
                        to="corpus.build",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="evaluations",
                        to="experiments.run",
                    ),
                ),
            ],
            options={
                "unique_together": {("run", "test_set", "is_before")},
            },
        ),
        migrations.CreateModel(
            name="Drafting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "model",
                    models.TextField(
                        help_text="To start from; empty for the one that suits the machine"
                    ),
                ),
                (
                    "changes",
                    models.JSONField(default=dict, help_text="To that model's training settings"),
                ),
                (
                    "archive",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.archive",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "build",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drafting",
                        to="corpus.build",
                    ),
                ),
                (
                    "language",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="draftings",
                        to="corpus.language",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="draftings",
                        to="experiments.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("inputs", models.CharField(max_length=32)),
                ("tokens", models.IntegerField(help_text="0 if the model cannot spell the text")),
                ("fit", models.FloatField(null=True)),
                ("worst_frames", models.FloatField(null=True)),
                ("worst_start_ms", models.IntegerField(null=True)),
                ("worst_end_ms", models.IntegerField(null=True)),
                (
                    "segment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="score",
                        to="corpus.segment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sifting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subset", models.CharField(max_length=10)),
                ("inputs", models.CharField(max_length=32)),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.collection",
                    ),
                ),
                (
                    "language",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.language",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "changes",
                    models.JSONField(default=dict, help_text="To the run's training settings"),
                ),
                (
                    "is_continued",
                    models.BooleanField(
                        help_text="From the run's weights, not its pretrained ones"
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "build",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trial",
                        to="corpus.build",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="experiments.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Arm",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "percent",
                    models.IntegerField(
                        help_text="Of each language's pseudo-labels, the surest first"
                    ),
                ),
                (
                    "run",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="arm",
                        to="experiments.run",
                    ),
                ),
                (
                    "trial",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="arms",
                        to="experiments.trial",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Hearing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subset", models.CharField(max_length=10)),
                ("stretch", models.IntegerField()),
                (
                    "sound",
                    models.CharField(help_text="A digest of the file and the model", max_length=32),
                ),
                (
                    "segments",
                    models.CharField(help_text="Of the rows that it last covered", max_length=32),
                ),
                ("codes", models.TextField(help_text="The model's languages")),
                (
                    "clips",
                    models.BinaryField(
                        help_text="Each one's place, and a log-probability for each code"
                    ),
                ),
                (
                    "recording",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.recording",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("recording", "subset", "stretch"), name="one_hearing"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Line",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("clip_id", models.TextField()),
                (
                    "recording_key",
                    models.TextField(db_index=True, help_text="Empty in an outside set"),
                ),
                ("language", models.TextField()),
                ("domain", models.TextField()),
                ("source", models.TextField()),
                ("reference", models.TextField()),
                ("hypothesis", models.TextField()),
                (
                    "is_missing",
                    models.BooleanField(default=False, help_text="The system gave nothing for it"),
                ),
                ("char_errors", models.IntegerField()),
                ("chars", models.IntegerField()),
                ("word_errors", models.IntegerField()),
                ("words", models.IntegerField()),
                (
                    "evaluation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lines",
                        to="experiments.evaluation",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["evaluation", "-char_errors", "id"], name="worst_lines")
                ],
            },
        ),
        migrations.CreateModel(
            name="PseudoLabel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("clip", models.CharField(help_text="Its id in the release", max_length=60)),
                ("recording_key", models.CharField(db_index=True, max_length=16)),
                ("language", models.TextField()),
                ("text", models.TextField()),
                ("confidence", models.FloatField()),
                ("doubt", models.CharField(max_length=12)),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pseudo_labels",
                        to="experiments.run",
                    ),
                ),
            ],
            options={
                "unique_together": {("run", "clip")},
            },
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "audio",
                    models.CharField(help_text="Digest of the file that was heard", max_length=32),
                ),
                ("start_ms", models.IntegerField()),
                ("end_ms", models.IntegerField()),
                ("text", models.TextField()),
                ("confidence", models.FloatField(help_text="The mean probability of its tokens")),
                (
                    "doubt",
                    models.CharField(
                        help_text="The safeguard that it failed, if any", max_length=12
                    ),
                ),
                (
                    "recording",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drafts",
                        to="corpus.recording",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drafts",
                        to="experiments.run",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["recording", "start_ms"], name="draft_in_time")],
            },
        ),
        migrations.CreateModel(
            name="TierFit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("origin_ms", models.BigIntegerField(help_text="Added to the tier's times")),
                (
                    "subject",
                    models.CharField(
                        help_text="Digest of the text and sound it judged", max_length=32
                    ),
                ),
                (
                    "method",
                    models.CharField(help_text="Digest of the model and the code", max_length=32),
                ),
                ("fit", models.FloatField(null=True)),
                ("lines", models.SmallIntegerField()),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.recording",
                    ),
                ),
                (
                    "tier",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.tier",
                    ),
                ),
            ],
            options={
                "unique_together": {("tier", "recording")},
            },
        ),
    ]
