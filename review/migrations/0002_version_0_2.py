import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0002_version_0_2"),
        ("review", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Listing",
            fields=[
                (
                    "recording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="listing",
                        serialize=False,
                        to="corpus.recording",
                    ),
                ),
                ("languages", models.TextField(help_text="With their local names, as shown")),
                ("place", models.TextField(help_text="Without any part that names a participant")),
                ("language_key", models.TextField()),
                ("place_key", models.TextField()),
                ("first_year", models.IntegerField(null=True)),
                ("last_year", models.IntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="PublicCatalogue",
            fields=[
                (
                    "collection",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="public_catalogue",
                        serialize=False,
                        to="corpus.collection",
                    ),
                ),
                (
                    "extent",
                    models.CharField(
                        choices=[
                            ("", "Nothing"),
                            ("releasable", "What may be released"),
                            ("all", "Closed recordings too"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "local_names",
                    models.JSONField(default=dict, help_text="By language code, else by its name"),
                ),
                (
                    "indexed",
                    models.CharField(help_text="`Archive.catalogued` at that time", max_length=32),
                ),
                (
                    "inputs",
                    models.CharField(
                        help_text="Digest of what its listings were made from", max_length=32
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "bucket",
                    models.CharField(
                        help_text="A keyed digest, so no address is stored", max_length=32
                    ),
                ),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["bucket", "expires_at"], name="attempt_in_bucket")
                ],
            },
        ),
        migrations.CreateModel(
            name="RemovalRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token_digest", models.CharField(max_length=32, unique=True)),
                ("language", models.CharField(help_text="Of the requester's pages", max_length=8)),
                ("description", models.TextField()),
                (
                    "named",
                    models.JSONField(default=dict, help_text="What they typed or chose, by field"),
                ),
                ("contact", models.TextField()),
                (
                    "claims",
                    models.IntegerField(
                        default=0, help_text="Its share of the bound on anonymous holds"
                    ),
                ),
                (
                    "is_deferred",
                    models.BooleanField(default=False, help_text="It came past that bound"),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("upheld", "Upheld"), ("declined", "Declined")],
                        default="open",
                        max_length=8,
                    ),
                ),
                (
                    "has_news",
                    models.BooleanField(default=False, help_text="The requester wrote last"),
                ),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                ("decided_at", models.DateTimeField(null=True)),
                (
                    "entered_by",
                    models.ForeignKey(
                        help_text="If it was made aloud",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("holds", models.ManyToManyField(related_name="requests", to="corpus.hold")),
            ],
        ),
        migrations.CreateModel(
            name="Referral",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_open", models.BooleanField(default=True)),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="referrals",
                        to="corpus.collection",
                    ),
                ),
                (
                    "request",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="referrals",
                        to="review.removalrequest",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("reply", "Reply"),
                            ("declined", "Declined"),
                            ("upheld", "Upheld"),
                        ],
                        default="reply",
                        max_length=8,
                    ),
                ),
                ("text", models.TextField()),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        help_text="Null for the requester",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "removal",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="messages",
                        to="corpus.removal",
                    ),
                ),
                (
                    "request",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="review.removalrequest",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ListeningLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start_ms", models.BigIntegerField()),
                ("end_ms", models.BigIntegerField()),
                ("expires_at", models.DateTimeField()),
                (
                    "made_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="listening_links",
                        to="corpus.recording",
                    ),
                ),
                (
                    "request",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="review.removalrequest",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Told",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("email", models.TextField()),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                (
                    "removal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="told",
                        to="corpus.removal",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="removalrequest",
            index=models.Index(fields=["state", "has_news"], name="request_waiting"),
        ),
        migrations.AlterUniqueTogether(
            name="referral",
            unique_together={("request", "collection")},
        ),
        migrations.AlterUniqueTogether(
            name="told",
            unique_together={("removal", "email")},
        ),
    ]
