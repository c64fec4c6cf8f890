import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Comparison",
            fields=[
                (
                    "pair",
                    models.CharField(
                        help_text="Digest of their digests",
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_same", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="Coverage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60, unique=True)),
                ("codes", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Covered",
            fields=[
                (
                    "recording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="covered",
                        serialize=False,
                        to="corpus.recording",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Deposit",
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
                        help_text="Random, since ids are given again after a restore",
                        max_length=8,
                        unique=True,
                    ),
                ),
                (
                    "defaults",
                    models.JSONField(default=dict, help_text="They fill its files' empty metadata"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Download",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("email", models.TextField()),
                ("accepted_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="DownloadLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token_digest", models.CharField(max_length=32, unique=True)),
                ("label", models.TextField(help_text="Whom it is for")),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Drive",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True, db_index=True)),
                (
                    "topic",
                    models.CharField(
                        choices=[
                            ("accounts", "Sign-ins and passwords"),
                            ("roles", "Roles and invitations"),
                            ("tokens", "Tokens"),
                            ("rights", "Rights and public statistics"),
                            ("files", "Uploads and folders"),
                            ("builds", "Builds and releases"),
                            ("downloads", "Downloads"),
                            ("removals", "Removals"),
                            ("backups", "Backups and restores"),
                        ],
                        db_index=True,
                        max_length=10,
                    ),
                ),
                ("action", models.CharField(max_length=40)),
                ("about", models.JSONField(help_text="Ids, and names of roles and fields")),
                ("collection", models.BigIntegerField(db_index=True, null=True)),
                (
                    "actor",
                    models.CharField(
                        db_index=True, help_text="An account's name, if any", max_length=150
                    ),
                ),
                (
                    "via",
                    models.CharField(
                        help_text="page, api, or command for workers too", max_length=7
                    ),
                ),
                (
                    "address",
                    models.CharField(help_text="Kept for the accounts topic only", max_length=64),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Hold",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "speaker",
                    models.TextField(help_text="A name, as the metadata or a tier gives it"),
                ),
                ("start_ms", models.IntegerField(null=True)),
                ("end_ms", models.IntegerField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("proposed", "Waiting for a steward to confirm it"),
                            ("active", "Kept out of releases until someone decides"),
                            ("lifted", "Lifted"),
                            ("upheld", "Removed"),
                        ],
                        default="proposed",
                        max_length=8,
                    ),
                ),
                ("made_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Lexicon",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("inputs", models.CharField(max_length=32)),
                ("graphemes", models.TextField(help_text="Counts, as JSON")),
                ("words", models.TextField(help_text="Counts, as JSON, commonest first")),
            ],
        ),
        migrations.CreateModel(
            name="Order",
            fields=[
                (
                    "build",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="order",
                        serialize=False,
                        to="corpus.build",
                    ),
                ),
                (
                    "name",
                    models.TextField(
                        help_text="Its recipe's; empty for the archive's main release"
                    ),
                ),
                ("out", models.TextField(help_text="Empty if it is only to be downloaded")),
                ("new_splits", models.BooleanField(default=False)),
                (
                    "terms",
                    models.CharField(
                        help_text="Digest of the rights that it planned by", max_length=32
                    ),
                ),
                (
                    "speaker_splits",
                    models.JSONField(default=dict, help_text="Of those who are kept to one, by id"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "skeleton",
                    models.TextField(help_text="A line for each segment: text, a tab, translation"),
                ),
                ("segment_ids", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Removal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=32, unique=True)),
                (
                    "follows",
                    models.CharField(
                        default="", help_text="The key of one that it adds copies to", max_length=32
                    ),
                ),
                (
                    "last_recording",
                    models.BigIntegerField(
                        default=0, help_text="Any with a higher id is new since"
                    ),
                ),
                ("reason", models.TextField()),
                ("made_at", models.DateTimeField()),
                (
                    "finished_at",
                    models.DateTimeField(help_text="Until then, erasing goes on", null=True),
                ),
                ("receipt", models.JSONField(help_text="A `corpus.removal.receipts.Receipt`")),
            ],
        ),
        migrations.CreateModel(
            name="Rights",
            fields=[
                (
                    "collection",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="rights",
                        serialize=False,
                        to="corpus.collection",
                    ),
                ),
                ("permanent_id", models.TextField()),
                ("steward", models.TextField()),
                ("access", models.CharField(help_text="open, user, closed or empty", max_length=8)),
                ("licence", models.TextField()),
                (
                    "licence_allows",
                    models.BooleanField(default=False, help_text="It is known to allow a corpus"),
                ),
                (
                    "permitted_by",
                    models.TextField(help_text="Never published, since it may name a participant"),
                ),
                ("permitted_on", models.DateField(null=True)),
                ("may_redistribute", models.BooleanField(default=False)),
                ("may_train", models.BooleanField(default=False)),
                ("may_synthesise", models.BooleanField(default=False)),
                ("embargo_until", models.DateField(help_text="Its last day", null=True)),
                (
                    "is_embargoed",
                    models.BooleanField(default=False, help_text="As the tallies have it"),
                ),
                ("withheld", models.TextField(help_text="Domains, divided by semicolons")),
                ("notices", models.TextField()),
                ("citation", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="RightsChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("field", models.CharField(max_length=20)),
                ("before", models.TextField()),
                ("after", models.TextField()),
                ("made_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="ShardPart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("recording_key", models.CharField(db_index=True, max_length=16)),
                (
                    "measured",
                    models.CharField(
                        help_text="The recording's, when this was counted", max_length=64
                    ),
                ),
                ("domain", models.TextField()),
                ("segments", models.IntegerField()),
                ("clip_ms", models.BigIntegerField()),
                ("histogram", models.BinaryField()),
                ("bins", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Side",
            fields=[
                (
                    "recording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="side",
                        serialize=False,
                        to="corpus.recording",
                    ),
                ),
                ("split", models.CharField(max_length=5)),
            ],
        ),
        migrations.CreateModel(
            name="Signature",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.SmallIntegerField()),
                ("recording_id", models.BigIntegerField()),
                ("bits", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.TextField(help_text="A code, `und` or `mul`")),
                ("domain", models.TextField()),
                ("split", models.CharField(max_length=5)),
                ("subset", models.CharField(max_length=10)),
                ("reason", models.CharField(help_text="The segments' own", max_length=20)),
                (
                    "outcome",
                    models.CharField(
                        help_text="Once their recordings' bars are counted", max_length=20
                    ),
                ),
                (
                    "ms",
                    models.BigIntegerField(
                        default=0, help_text="Of the recordings, so overlaps count once"
                    ),
                ),
                ("clip_ms", models.BigIntegerField(default=0)),
                ("segments", models.BigIntegerField(default=0)),
                (
                    "recordings",
                    models.IntegerField(default=0, help_text="Each counts in just one tally"),
                ),
                (
                    "recordings_with",
                    models.IntegerField(default=0, help_text="Likewise, for each outcome"),
                ),
                ("histogram", models.BinaryField(default=b"")),
            ],
        ),
        migrations.CreateModel(
            name="TextRules",
            fields=[
                (
                    "collection",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="text_rules",
                        serialize=False,
                        to="corpus.collection",
                    ),
                ),
                ("names", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=32, unique=True)),
                ("path", models.TextField(help_text="Within the deposit")),
                ("size", models.BigIntegerField()),
                (
                    "sha256",
                    models.CharField(
                        help_text="Of the whole file, if its sender gave it", max_length=64
                    ),
                ),
                (
                    "metadata",
                    models.TextField(help_text="As its sender wrote it, to be given back"),
                ),
                (
                    "received",
                    models.BigIntegerField(
                        default=0, help_text="Bytes that are checked and on disk"
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("added", "Added"),
                            ("replaced", "Replaced"),
                            ("unchanged", "Unchanged"),
                        ],
                        db_index=True,
                        max_length=9,
                    ),
                ),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.RemoveField(
            model_name="segmenttext",
            name="folded",
        ),
        migrations.AddField(
            model_name="build",
            name="is_paused",
            field=models.BooleanField(default=False, help_text="While running, it starts no job"),
        ),
        migrations.AddField(
            model_name="build",
            name="recipe",
            field=models.JSONField(default=dict, help_text="What to release, and in which format"),
        ),
        migrations.AddField(
            model_name="collection",
            name="has_public_statistics",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="job",
            name="cause",
            field=models.TextField(default="", help_text="Of the latest failure"),
        ),
        migrations.AddField(
            model_name="job",
            name="failures",
            field=models.IntegerField(default=0, help_text="The tries that it may be to blame for"),
        ),
        migrations.AddField(
            model_name="job",
            name="queue",
            field=models.CharField(default="cpu", max_length=3),
        ),
        migrations.AddField(
            model_name="job",
            name="seconds",
            field=models.FloatField(default=0, help_text="That its work took, once it is done"),
        ),
        migrations.AddField(
            model_name="recording",
            name="compared",
            field=models.CharField(
                default="",
                help_text="Digest of the removed audio that it is no copy of",
                max_length=32,
            ),
        ),
        migrations.AddField(
            model_name="recording",
            name="is_held",
            field=models.BooleanField(default=False, help_text="A request for its removal is open"),
        ),
        migrations.AddField(
            model_name="recording",
            name="names",
            field=models.TextField(
                default="", help_text="Its path, session and language, for searching"
            ),
        ),
        migrations.AddField(
            model_name="recording",
            name="removed",
            field=models.JSONField(default=list, help_text="Spans that were removed on request"),
        ),
        migrations.AddField(
            model_name="release",
            name="author",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="folders",
            field=models.JSONField(
                default=list, help_text="Outside the home, where it was written"
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="is_private",
            field=models.BooleanField(default=False, help_text="Not for distribution"),
        ),
        migrations.AddField(
            model_name="release",
            name="name",
            field=models.TextField(
                default="", help_text="Its recipe's; empty for the archive's main one"
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="recipe",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="segment",
            name="rate",
            field=models.FloatField(help_text="Letters a second", null=True),
        ),
        migrations.AddField(
            model_name="shard",
            name="sounds",
            field=models.JSONField(
                default=dict, help_text="By recording, what its audio was cut from"
            ),
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="removed",
            field=models.JSONField(
                default=list, help_text="Spans, in its own time, never to be read"
            ),
        ),
        migrations.AddField(
            model_name="total",
            name="bins",
            field=models.BigIntegerField(
                default=0, help_text="A bit for each that its histogram uses"
            ),
        ),
        migrations.AddField(
            model_name="total",
            name="clip_ms",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="total",
            name="histogram",
            field=models.BinaryField(default=b""),
        ),
        migrations.AddField(
            model_name="worker",
            name="doubted_at",
            field=models.DateTimeField(help_text="When its silence was noticed", null=True),
        ),
        migrations.AddField(
            model_name="worker",
            name="queues",
            field=models.JSONField(default=list, help_text="Those that it listens to"),
        ),
        migrations.AlterField(
            model_name="job",
            name="state",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("paused", "Paused"),
                    ("running", "Running"),
                    ("done", "Done"),
                    ("abandoned", "Abandoned"),
                ],
                default="waiting",
                max_length=9,
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="tries",
            field=models.IntegerField(default=0, help_text="Only the latest one's result counts"),
        ),
        migrations.AlterField(
            model_name="sourcefile",
            name="digest",
            field=models.CharField(db_index=True, max_length=32),
        ),
        migrations.AlterField(
            model_name="total",
            name="recording",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="totals",
                to="corpus.recording",
            ),
        ),
        migrations.AddIndex(
            model_name="annotationfile",
            index=models.Index(fields=["state"], name="annotation_file_by_state"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["state", "queue", "-build", "id"], name="job_in_line"),
        ),
        migrations.AddIndex(
            model_name="recording",
            index=models.Index(
                condition=models.Q(("is_held", True)), fields=["session"], name="recording_held"
            ),
        ),
        migrations.AddIndex(
            model_name="recording",
            index=models.Index(
                condition=models.Q(("exclusion__gt", "")),
                fields=["session"],
                name="recording_excluded",
            ),
        ),
        migrations.AddIndex(
            model_name="recording",
            index=models.Index(
                condition=models.Q(("quality", "review")),
                fields=["session"],
                name="recording_borderline",
            ),
        ),
        migrations.AddIndex(
            model_name="recording",
            index=models.Index(
                condition=models.Q(("language", None), ("language_count", 1)),
                fields=["session"],
                name="recording_in_no_language",
            ),
        ),
        migrations.AddIndex(
            model_name="recording",
            index=models.Index(fields=["id", "exclusion", "names"], name="recording_by_names"),
        ),
        migrations.AddIndex(
            model_name="segment",
            index=models.Index(
                condition=models.Q(
                    ("reason__in", ["no_speech", "doubtful", "names_person", "changed", "sent"])
                ),
                fields=["recording", "id"],
                name="segment_in_review",
            ),
        ),
        migrations.AddIndex(
            model_name="sourcefile",
            index=models.Index(
                condition=models.Q(("fault__gt", "")), fields=["archive"], name="file_with_fault"
            ),
        ),
        migrations.AddField(
            model_name="deposit",
            name="collection",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="deposit",
                to="corpus.collection",
            ),
        ),
        migrations.AddField(
            model_name="download",
            name="release",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="downloads",
                to="corpus.release",
            ),
        ),
        migrations.AddField(
            model_name="download",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="downloads",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="downloadlink",
            name="made_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="downloadlink",
            name="release",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="links",
                to="corpus.release",
            ),
        ),
        migrations.AddField(
            model_name="download",
            name="link",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="downloads",
                to="corpus.downloadlink",
            ),
        ),
        migrations.AddField(
            model_name="drive",
            name="archive",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="drives",
                to="corpus.archive",
            ),
        ),
        migrations.AddField(
            model_name="hold",
            name="collection",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="holds",
                to="corpus.collection",
            ),
        ),
        migrations.AddField(
            model_name="hold",
            name="language",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="holds",
                to="corpus.language",
            ),
        ),
        migrations.AddField(
            model_name="hold",
            name="recording",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="holds",
                to="corpus.recording",
            ),
        ),
        migrations.AddField(
            model_name="hold",
            name="session",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="holds",
                to="corpus.session",
            ),
        ),
        migrations.AddField(
            model_name="lexicon",
            name="collection",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="lexicons",
                to="corpus.collection",
            ),
        ),
        migrations.AddField(
            model_name="lexicon",
            name="language",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="lexicons",
                to="corpus.language",
            ),
        ),
        migrations.AddField(
            model_name="order",
            name="author",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="passage",
            name="recording",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="passages",
                to="corpus.recording",
            ),
        ),
        migrations.AddField(
            model_name="removal",
            name="author",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="removal",
            name="releases",
            field=models.ManyToManyField(
                help_text="Corrected", related_name="removals", to="corpus.release"
            ),
        ),
        migrations.AddField(
            model_name="hold",
            name="removal",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="holds",
                to="corpus.removal",
            ),
        ),
        migrations.AddField(
            model_name="covered",
            name="rights",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.rights"
            ),
        ),
        migrations.AddField(
            model_name="rightschange",
            name="author",
            field=models.ForeignKey(
                help_text="Nobody, if it came with recordings from another collection",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="rightschange",
            name="collection",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="rights_changes",
                to="corpus.collection",
            ),
        ),
        migrations.AddField(
            model_name="shardpart",
            name="shard",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="corpus.shard"
            ),
        ),
        migrations.AddField(
            model_name="signature",
            name="passage",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="signatures",
                to="corpus.passage",
            ),
        ),
        migrations.AddField(
            model_name="tally",
            name="collection",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="tallies",
                to="corpus.collection",
            ),
        ),
        migrations.AddField(
            model_name="tally",
            name="release",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="tallies",
                to="corpus.release",
            ),
        ),
        migrations.AddField(
            model_name="total",
            name="tally",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="totals",
                to="corpus.tally",
            ),
        ),
        migrations.AddIndex(
            model_name="total",
            index=models.Index(fields=["recording", "tally", "bins"], name="total_by_recording"),
        ),
        migrations.AddIndex(
            model_name="total",
            index=models.Index(fields=["tally", "recording", "bins"], name="total_by_tally"),
        ),
        migrations.AddField(
            model_name="upload",
            name="deposit",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="uploads",
                to="corpus.deposit",
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="signature",
            index=models.Index(fields=["kind", "recording_id"], name="signature_in_order"),
        ),
        migrations.AddIndex(
            model_name="signature",
            index=models.Index(fields=["passage", "kind"], name="signature_of_passage"),
        ),
        migrations.AddIndex(
            model_name="tally",
            index=models.Index(fields=["release", "outcome"], name="tally_by_outcome"),
        ),
        migrations.AddIndex(
            model_name="tally",
            index=models.Index(fields=["release", "reason"], name="tally_by_reason"),
        ),
        migrations.AddIndex(
            model_name="tally",
            index=models.Index(fields=["release", "language"], name="tally_by_language"),
        ),
    ]
