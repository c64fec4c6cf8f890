"""Builds with the realigner's stages, on made-up speech with a stand-in for the model."""

from string import ascii_lowercase
from types import SimpleNamespace

import numpy as np
import pytest

from corpus.models import AnnotationFile, Finding, Job, Segment, WordTimes
from corpus.pipeline.alignment.emissions import Spelling
from corpus.pipeline.realignment.retiming import Retiming
from corpus.pipeline.spans import Span
from review import editing, timings
from review.queues import SEGMENTS
from tests.builders.archive import RATE, released
from tests.builders.heard import Spoken
from tests.builders.sound import speech, write_sound

SPOKEN = Spoken(count=8, pauses=(1800, 2200))


def text_of(line):
    letters = "".join(ascii_lowercase[token] for token in line.tokens)
    return " ".join(letters[start : start + 5] for start in range(0, len(letters), 5))


def spell(text):
    letters = [(place, letter) for place, word in enumerate(text.split()) for letter in word]
    tokens = [ascii_lowercase.index(letter) for _, letter in letters]
    return Spelling(tuple(text.split()), np.array(tokens), np.array([one for one, _ in letters]))


@pytest.fixture
def write(archive, monkeypatch):
    listener = SimpleNamespace(speller=SimpleNamespace(spell=spell))
    stand_ins = {
        "aligner_of": lambda build: "stand-in",
        "lines.aligner_of": lambda build: "stand-in",
        "files.listener_of": lambda job: listener,
        "lines.listener_of": lambda job: listener,
        "hearing.checkpoint_of": lambda build: SimpleNamespace(identity="stand-in"),
        "hearing.heard": lambda listener, file, span, channel: SPOKEN.emissions.within(span),
    }
    for name, stand_in in stand_ins.items():
        monkeypatch.setattr(f"experiments.realignment.{name}", stand_in)

    sound = np.random.default_rng(0).normal(0, 1e-4, SPOKEN.duration_ms * RATE // 1000)
    voice = speech(3, rate=RATE)
    for start, end in SPOKEN.speech:
        sound[start * RATE // 1000 : end * RATE // 1000] += voice[: (end - start) * RATE // 1000]
    write_sound(archive / "frog.wav", sound, RATE)

    def write(lines):
        archive.transcript("frog.eaf", {"tx@S1": [(*one.span, text_of(one)) for one in lines]})

    return write


def jobs():
    return set(Job.objects.values_list("kind", flat=True))


def test_an_offset_file_is_held_back_by_the_build_that_finds_it_and_then_corrected(
    write, build, action, out
):
    write(SPOKEN.written(Retiming(-4000)))
    assert build().state == "empty"
    annotated = AnnotationFile.objects.get()
    assert (annotated.state, Segment.objects.count()) == ("mistimed", 0)

    build()
    assert "time-files" not in jobs()

    timings.decide_timing(action, annotated, accept=True)
    build()
    starts = [1000 * row["start"] for row in released(out)]
    assert starts == pytest.approx([line.span.start for line in SPOKEN.lines], abs=100)
    assert len(list(out.glob("words/*.csv"))) == 1


def test_a_clipped_line_waits_with_its_proposal_and_a_slack_one_does_not(
    write, build, action, client, owner, monkeypatch
):
    lines = list(SPOKEN.lines)
    for index, (start_by, end_by) in {2: (900, 0), 5: (0, 1300)}.items():
        start, end = lines[index].span
        lines[index] = lines[index]._replace(span=Span(start + start_by, end + end_by))
    write(lines)
    build()

    clipped, slack = Finding.objects.order_by("segment__start_ms")
    assert (clipped.name, clipped.segment.reason) == ("clipped_speech", "doubtful")
    assert (slack.name, slack.segment.reason) == ("slack_boundary", "ready")
    assert clipped.evidence["start_ms"] == pytest.approx(SPOKEN.speech[2].start - 80, abs=100)

    client.force_login(owner)
    page = client.get(f"/review/{SEGMENTS.item(clipped.segment)}/").text
    assert f'data-take data-start="{clipped.evidence["start_ms"]}"' in page

    typed = editing.as_typed(clipped.segment)._replace(span=SPOKEN.lines[2].span)
    editing.edit_segment(action, [clipped.segment], [typed])
    build()
    assert WordTimes.objects.filter(segment__reason="ready").count() == 8
    assert Finding.objects.filter(segment=slack.segment).exists()

    build()
    assert jobs().isdisjoint(["time-files", "time-words"])

    for module in ("experiments.realignment", "experiments.realignment.lines"):
        monkeypatch.setattr(f"{module}.aligner_of", lambda build: "")
    build()
    assert (WordTimes.objects.count(), Finding.objects.count()) == (0, 0)
