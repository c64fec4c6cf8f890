import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0002_version_0_2"),
    ]

    operations = [
        migrations.AddField(
            model_name="build",
            name="title",
            field=models.TextField(
                default="", help_text="An experiment's, such as a training run's"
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
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="findings",
                        to="corpus.recording",
                    ),
                ),
                (
                    "segment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="findings",
                        to="corpus.segment",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("segment", "name"), name="one_finding")
                ],
            },
        ),
    ]
