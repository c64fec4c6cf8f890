import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0002_version_0_2"),
    ]

    operations = [
        migrations.CreateModel(
            name="Finding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=30)),
                (
                    "evidence",
                    models.JSONField(help_text="Numbers, codes and places, never a transcript"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FlagCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subset", models.CharField(max_length=10)),
                (
                    "name",
                    models.CharField(
                        help_text="A check's; empty for those held back", max_length=30
                    ),
                ),
                (
                    "segments",
                    models.IntegerField(help_text="All that the recording has in the subset"),
                ),
                ("flagged", models.IntegerField()),
                (
                    "waiting",
                    models.IntegerField(
                        help_text="Of those flagged, the ones in the segment queue"
                    ),
                ),
                ("concern", models.FloatField(help_text="What sources are ranked by")),
            ],
        ),
        migrations.CreateModel(
            name="SharedText",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.TextField(
                        help_text="The recipe's; empty for the archive's main release"
                    ),
                ),
                ("language", models.TextField(help_text="Its code")),
                ("inputs", models.CharField(max_length=32)),
                ("clips", models.IntegerField()),
                ("same", models.IntegerField()),
                ("alike", models.IntegerField()),
                ("short", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Timing",
            fields=[
                (
                    "annotation_file",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="timing",
                        serialize=False,
                        to="corpus.annotationfile",
                    ),
                ),
                ("inputs", models.CharField(max_length=32)),
                (
                    "proposal",
                    models.JSONField(
                        help_text="Null if it is in time, or nothing is known", null=True
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WordTimes",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("inputs", models.CharField(max_length=32)),
                (
                    "places",
                    models.JSONField(
                        help_text="Each word's start and end in the text, then in the clip"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="annotationfile",
            name="is_retimed",
            field=models.BooleanField(default=False, help_text="A person accepted the proposal"),
        ),
        migrations.AddField(
            model_name="annotationfile",
            name="is_timing_decided",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="annotationfile",
            name="proposal",
            field=models.JSONField(
                default=None, help_text="A correction of all its times", null=True
            ),
        ),
        migrations.AddField(
            model_name="build",
            name="after",
            field=models.ForeignKey(
                help_text="Its jobs wait for this one",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="corpus.build",
            ),
        ),
        migrations.AddField(
            model_name="build",
            name="title",
            field=models.TextField(
                default="", help_text="An experiment's, such as a training run's"
            ),
        ),
        migrations.AddField(
            model_name="segment",
            name="fit_rank",
            field=models.SmallIntegerField(
                db_default=1000, default=1000, help_text="By alignment, within its language"
            ),
        ),
        migrations.AddField(
            model_name="segment",
            name="from_draft",
            field=models.BooleanField(
                db_default=False, default=False, help_text="Its text began as a machine's"
            ),
        ),
        migrations.AddField(
            model_name="tier",
            name="is_drafted",
            field=models.BooleanField(
                db_default=False, default=False, help_text="Its text began as a machine's"
            ),
        ),
        migrations.AddField(
            model_name="worker",
            name="may_use_gpu",
            field=models.BooleanField(
                default=False, help_text="For torch, which may find one where ONNX Runtime does not"
            ),
        ),
        migrations.AlterField(
            model_name="annotationfile",
            name="state",
            field=models.CharField(
                choices=[
                    ("paired", "Paired"),
                    ("tie", "No recording fits it clearly"),
                    ("overrun", "It runs past the end of its recording"),
                    ("mistimed", "It seems out of time with its recording"),
                    ("no_audio", "It has no recording"),
                    ("decided", "Decided, for the next build"),
                    ("gone", "Gone"),
                ],
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="build",
            name="archive",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="builds",
                to="corpus.archive",
            ),
        ),
        migrations.AlterField(
            model_name="decision",
            name="kind",
            field=models.CharField(
                choices=[
                    ("tier", "Tier"),
                    ("segment", "Segment"),
                    ("pairing", "Pairing"),
                    ("timing", "Timing"),
                    ("version", "Version"),
                    ("quality", "Quality"),
                    ("field", "Field"),
                    ("language", "Language"),
                    ("check", "Check"),
                    ("access", "Access"),
                    ("genre", "Genre"),
                ],
                max_length=8,
            ),
        ),
        migrations.AddIndex(
            model_name="segment",
            index=models.Index(
                condition=models.Q(
                    ("reason__in", ["no_speech", "doubtful", "names_person", "changed", "sent"])
                ),
                fields=["fit_rank", "recording", "start_ms"],
                name="segment_worst_first",
            ),
        ),
        migrations.AddIndex(
            model_name="segment",
            index=models.Index(
                condition=models.Q(("fit_rank__lt", 1000)),
                fields=["reason", "fit_rank"],
                name="segment_ranked",
            ),
        ),
        migrations.AddIndex(
            model_name="segment",
            index=models.Index(
                condition=models.Q(("from_draft", True)),
                fields=["recording"],
                name="segment_from_draft",
            ),
        ),
        migrations.AddField(
            model_name="finding",
            name="recording",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="findings",
                to="corpus.recording",
            ),
        ),
        migrations.AddField(
            model_name="finding",
            name="segment",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="findings",
                to="corpus.segment",
            ),
        ),
        migrations.AddField(
            model_name="flagcount",
            name="collection",
            field=models.ForeignKey(
                db_index=False,
                help_text="Empty while the recording is no corpus material",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="corpus.collection",
            ),
        ),
        migrations.AddField(
            model_name="flagcount",
            name="recording",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="flag_counts",
                to="corpus.recording",
            ),
        ),
        migrations.AddField(
            model_name="sharedtext",
            name="archive",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.archive"
            ),
        ),
        migrations.AddField(
            model_name="wordtimes",
            name="segment",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="word_times",
                to="corpus.segment",
            ),
        ),
        migrations.AddConstraint(
            model_name="finding",
            constraint=models.UniqueConstraint(fields=("segment", "name"), name="one_finding"),
        ),
        migrations.AddIndex(
            model_name="flagcount",
            index=models.Index(
                fields=["subset", "name", "-concern", "recording"], name="flags_by_rank"
            ),
        ),
        migrations.AddIndex(
            model_name="flagcount",
            index=models.Index(
                fields=["subset", "name", "collection", "recording", "flagged", "waiting"],
                name="flags_by_collection",
            ),
        ),
        migrations.AlterUniqueTogether(
            name="sharedtext",
            unique_together={("archive", "name", "language")},
        ),
    ]
