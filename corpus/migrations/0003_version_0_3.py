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
        migrations.AddField(
            model_name="build",
            name="title",
            field=models.TextField(
                default="", help_text="An experiment's, such as a training run's"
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
        migrations.AddConstraint(
            model_name="finding",
            constraint=models.UniqueConstraint(fields=("segment", "name"), name="one_finding"),
        ),
    ]
