"""Audio that stored shards already hold, so that an edit or a new recipe need not cut it again."""

from collections.abc import Iterable

from corpus import algorithms
from corpus.models import Recording, Shard
from corpus.pipeline.digests import digest
from corpus.pipeline.release.parquet import read_rows
from corpus.pipeline.settings import Settings
from corpus.releasing.shards import is_intact
from corpus.rows import MOST_IDS

_MOST_SEARCHED = 40  # a recording of 12 hours fills 36 shards


def sound_of(recording: Recording, settings: Settings) -> str:
    """A digest of all that a clip's audio depends on, besides what its id holds."""
    return digest(algorithms.SHARDS, settings.audio, recording.file.digest, recording.inputs)


def earlier_audio(sounds: dict[str, str], clip_ids: Iterable[str]) -> dict[str, bytes]:
    """FLAC, by clip id. `sounds` has the `sound_of` each of their recordings, by its key."""
    shards = Shard.objects.filter(parts__recording_key__in=list(sounds)[:MOST_IDS])
    newest = list(shards.order_by("-pk").values_list("pk", flat=True).distinct()[:_MOST_SEARCHED])

    missing = set(clip_ids) if newest else set()
    found: dict[str, bytes] = {}
    for shard in Shard.objects.filter(pk__in=newest).order_by("-pk"):
        same = tuple(key for key, sound in shard.sounds.items() if sounds.get(key) == sound)
        wanted = {one for one in missing - found.keys() if one.startswith(same)}
        try:
            if wanted and is_intact(shard) and _holds_any(shard, wanted):
                rows = read_rows(shard.file, ["id", "audio"])
                found |= {row["id"]: row["audio"]["bytes"] for row in rows if row["id"] in wanted}
        except FileNotFoundError:  # a removal has just taken it
            continue
    return found


def _holds_any(shard: Shard, clip_ids: set[str]) -> bool:
    return any(row["id"] in clip_ids for row in read_rows(shard.file, ["id"]))
