from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("experiments", "0001_version_0_3"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="options",
            field=models.JSONField(default=dict, help_text="Its task's own settings"),
        ),
    ]
