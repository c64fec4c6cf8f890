"""Untranscribed recordings with turns that are given, so that no test need diarize them."""

import msgspec

from corpus import turns
from corpus.models import Turns
from corpus.pipeline.diarization.turns import Diarization, Turn
from corpus.pipeline.spans import Span
from review import desk, editing
from review.queues import SEGMENTS
from tests.builders.archive import released

TURNS = [(500, 3500, 0), (5000, 8000, 0), (9500, 12_500, 1)]


def build_with_turns(start, work, spans=TURNS, **options):
    """A whole build, in which each untranscribed recording has these turns."""
    build = start(only="", **options)
    work(until="plan-downloads")

    found = Diarization([Turn(Span(*span), speaker) for *span, speaker in spans], linked=True)
    for recording in turns.for_unlabelled(build):
        audio, json = recording.file.digest, msgspec.json.encode(found).decode()
        if not Turns.objects.filter(recording=recording, json=json).exists():
            recording.segments.filter(subset="unlabelled").delete()
            type(recording).objects.filter(pk=recording.pk).update(clipped="")
        inputs = turns.turns_inputs(audio, True, build)
        Turns(recording=recording, inputs=inputs, audio=audio, json=json).save()

    work()
    build.refresh_from_db()
    return build


def clear_speech(archive, *names):
    """The sheet vouches for their sound, which is synthetic."""
    for name in names:
        archive.sound(name, seconds=13)
    archive.sheet(*({"file": name, "snr": "30", "c50": "30"} for name in names))


def segment_at(start_ms, path="story.wav"):
    return SEGMENTS.every().get(start_ms=start_ms, recording__file__path=path, fault="")


def answer(client, segment, *lines, merge=False, verdict="accept"):
    """Post `(start, end, text)` parts in its place."""
    form = {
        "seen": desk.seen(SEGMENTS, segment),
        "verdict": verdict,
        "start": [start / 1000 for start, _, _ in lines],
        "end": [end / 1000 for _, end, _ in lines],
        "text": [text for _, _, text in lines],
        "speaker": [segment.speaker.key] * len(lines),
        "merge": desk.seen(SEGMENTS, editing.following(segment)) if merge else "",
    }
    return client.post(f"/review/{SEGMENTS.item(segment)}/", form)


def rows_of(out, source="story.wav"):
    rows = [row for row in released(out) if row["source"] == source]
    return [(round(row["start"] * 1000), round(row["end"] * 1000), row["text"]) for row in rows]
