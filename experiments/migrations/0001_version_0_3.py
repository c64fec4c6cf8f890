import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0003_version_0_3"),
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
    ]
