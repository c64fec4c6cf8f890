import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("experiments", "0001_version_0_3"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ListeningTest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("languages", models.JSONField(help_text="Their codes")),
                ("ratings_per_clip", models.IntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("is_closed", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Placement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("recording_key", models.TextField(unique=True)),
                ("split", models.CharField(max_length=5)),
            ],
        ),
        migrations.CreateModel(
            name="System",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="system",
                        serialize=False,
                        to="experiments.run",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("trained", "Fine-tuned here"),
                            ("model", "A model as it is"),
                            ("outside", "Speech from another system"),
                            ("real", "The real recordings"),
                        ],
                        max_length=7,
                    ),
                ),
                ("notes", models.JSONField(default=list)),
                ("judges", models.JSONField(default=dict, help_text="The models that measure it")),
                (
                    "absent",
                    models.JSONField(
                        default=dict, help_text="Why each measure that it lacks is absent"
                    ),
                ),
                (
                    "summary",
                    models.JSONField(
                        help_text="Its scores; none until it has been scored", null=True
                    ),
                ),
            ],
        ),
        migrations.AlterUniqueTogether(
            name="evaluation",
            unique_together=set(),
        ),
        migrations.AddField(
            model_name="evaluation",
            name="is_of_languages",
            field=models.BooleanField(default=False, help_text="Each line is a clip's language"),
        ),
        migrations.AddField(
            model_name="evaluation",
            name="part",
            field=models.TextField(
                default="", help_text="What is measured, if its run has several"
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="options",
            field=models.JSONField(default=dict, help_text="Its task's own settings"),
        ),
        migrations.AlterUniqueTogether(
            name="evaluation",
            unique_together={("run", "test_set", "is_before", "part")},
        ),
        migrations.CreateModel(
            name="Listener",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField(help_text="In its test")),
                ("language", models.TextField(default="", help_text="Empty for all of the test's")),
                ("is_revoked", models.BooleanField(default=False)),
                (
                    "invited_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "test",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="listeners",
                        to="experiments.listeningtest",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="listeningtest",
            name="systems",
            field=models.ManyToManyField(
                help_text="They say who may see it", related_name="+", to="experiments.system"
            ),
        ),
        migrations.CreateModel(
            name="Utterance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.TextField()),
                ("prompt_id", models.TextField(help_text="Of the clip whose text it says")),
                ("recording_key", models.TextField(help_text="That clip's")),
                (
                    "voice_id",
                    models.TextField(help_text="Of the clip whose voice it was to have, if any"),
                ),
                ("voice_recording_key", models.TextField()),
                ("text", models.TextField()),
                (
                    "ms",
                    models.IntegerField(
                        default=0, help_text="The length of its sound; 0 if it has none"
                    ),
                ),
                ("fault", models.TextField(default="", help_text="Why the system gave none")),
                (
                    "measures",
                    models.JSONField(help_text="None until it has been measured", null=True),
                ),
                (
                    "real",
                    models.JSONField(
                        help_text="The same measures, of the real recording", null=True
                    ),
                ),
                (
                    "system",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="utterances",
                        to="experiments.system",
                    ),
                ),
            ],
            options={
                "unique_together": {("system", "prompt_id")},
            },
        ),
        migrations.CreateModel(
            name="Stimulus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("system_number", models.BigIntegerField()),
                ("system_name", models.TextField()),
                ("language", models.TextField()),
                ("sentence", models.IntegerField(help_text="Its number in the test")),
                ("prompt_id", models.TextField()),
                ("voice_id", models.TextField()),
                (
                    "longest_ms",
                    models.IntegerField(help_text="Of all the systems' clips of its sentence"),
                ),
                (
                    "test",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stimuli",
                        to="experiments.listeningtest",
                    ),
                ),
                (
                    "utterance",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="experiments.utterance",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kept_until", models.DateTimeField()),
                (
                    "heard_at",
                    models.DateTimeField(help_text="The soonest that it can have ended", null=True),
                ),
                ("score", models.SmallIntegerField(null=True)),
                ("rated_at", models.DateTimeField(null=True)),
                (
                    "listener",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ratings",
                        to="experiments.listener",
                    ),
                ),
                (
                    "stimulus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ratings",
                        to="experiments.stimulus",
                    ),
                ),
            ],
            options={
                "unique_together": {("listener", "stimulus")},
            },
        ),
    ]
