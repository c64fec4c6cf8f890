import json

from corpus.gates import Role
from corpus.models import Finding, Segment
from corpus.pipeline.checks.found.texts import checks
from corpus.removal import holds, upholding
from corpus.removal.naming import Named
from frontend.filters import address_of
from review.queues import SEGMENTS
from tests.builders.archive import LINES, RATE, column, released
from tests.builders.releasing import cook, member
from tests.builders.requests import signed_in
from tests.builders.sentences import sentences
from tests.builders.sound import speech, write_sound

OWN = [check.name for check in checks]
SENTENCE, TWIN = "wa áyéε ó mbóa ya tsúsu", "wa áyéε ó mbóa ya tsúsω"
SPLITS = "[splits]\nmin_dev_minutes = 0.05\ndev_share = 0.25\ntest_share = 0.25\n"


def record(archive, stem, seed, *texts):
    """Three lines, of which those not given are like no other's."""
    texts = [*texts, *sentences(3, seed, words=3)]
    write_sound(archive / f"{stem}.wav", speech(8, seed, RATE), RATE)
    rows = [(start, end, text) for (start, end, _), text in zip(LINES, texts, strict=False)]
    archive.transcript(f"{stem}.eaf", {"tx@S1": rows})


def findings():
    return sorted(Finding.objects.filter(name__in=OWN).values_list("recording__file__path", "name"))


def page_of(text, user):
    item = SEGMENTS.item(Segment.objects.get(words__text=text))
    return signed_in(user).get(address_of(item)).text


def test_boilerplate_waits_for_a_person_and_a_repeat_is_released(archive, build, out, owner):
    record(archive, "congo/a", 1, SENTENCE, "Thanks for watching!")
    record(archive, "congo/b", 2, TWIN)
    build()

    assert findings() == [
        ("congo/a.wav", "boilerplate_text"),
        ("congo/a.wav", "repeated_text"),
        ("congo/b.wav", "repeated_text"),
    ]
    assert len(released(out)) == 5 and {SENTENCE, TWIN} <= set(column(out, "text"))
    assert "a subtitle credit" in page_of("Thanks for watching!", owner)
    assert TWIN in page_of(SENTENCE, owner)
    assert "mbóa" not in str(list(Finding.objects.values_list("evidence", flat=True)))

    record(archive, "congo/b", 2)
    build()
    assert findings() == [("congo/a.wav", "boilerplate_text")]


def test_points_for_a_repeat_hold_it_back_from_the_next_build_on(archive, build, out, home):
    record(archive, "a", 1, SENTENCE, TWIN)
    build()

    (home / "settings.toml").write_text("[checks.points]\nrepeated_text = -35")
    build()
    assert len(released(out)) == 1

    (home / "settings.toml").unlink()
    build()
    assert len(released(out)) == 3


def test_a_twin_is_not_shown_once_it_is_on_hold_and_is_forgotten_once_removed(
    archive, build, work, owner
):
    record(archive, "congo/a", 1, SENTENCE)
    record(archive, "congo/b", 2, TWIN)
    build()
    scope = Named(recording="congo/b.wav").holds()

    holds.place(scope[0], is_confirmed=True)
    assert TWIN not in page_of(SENTENCE, owner)

    upholding.uphold(scope, "They asked", owner)
    work()
    assert findings() == []


def test_test_text_in_training_is_reported_without_naming_another_collection(
    archive, build, work, out, home, owner, tmp_path
):
    (home / "settings.toml").write_text(SPLITS)
    for seed, name in enumerate("abcd"):
        record(archive, f"{name}/{name}", seed, SENTENCE, f"{name} léwa sωndω ásí bána bakóló")
    release = build().release
    held_out = sorted({row["source"] for row in released(out) if row["split"] != "train"})

    def overlap(folder):
        return json.loads((folder / "manifest.json").read_bytes())["text_overlap"]

    assert overlap(out) == [{"language": "mdw", "clips": 6, "same": 2, "alike": 2, "short": 0}]
    assert "| mdw | 6 | 2 | 2 | 0 |" in (out / "README.md").read_text(encoding="utf-8")
    assert "Sentence in train" in signed_in(owner).get(f"/releases/{release.pk}/").text
    assert findings() == sorted([(source, "text_in_training") for source in held_out] * 2)
    assert len(released(out)) == 12

    name = held_out[0][0]
    shown = page_of(f"{name} léwa sωndω ásí bána bakóló", member("viewer", **{name: Role.VIEWER}))
    assert "also in train" in shown and shown.count(".wav") == 1
    assert [one.evidence["places"] for one in Finding.objects.all()] == [[]] * 4

    cook(work, tmp_path / "alone", collections=(name,))
    assert overlap(tmp_path / "alone") == [
        {"language": "mdw", "clips": 3, "same": 0, "alike": 0, "short": 0}
    ]
    assert not build().jobs.filter(kind__in=["compare", "overlap"]).exists()
    assert len(findings()) == 4

    (home / "settings.toml").unlink()
    build(new_splits=True)
    assert (overlap(out), findings()) == ([], [])
