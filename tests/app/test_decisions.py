import pytest
import soundfile

from corpus.gates import visible_to
from corpus.models import Recording, Segment, Session, Tier
from review import decisions, editing, evidence, queues
from tests.builders.archive import EVEN_LINES, LINES, column, released
from tests.builders.sound import write_sound

TEXTS = [text for _, _, text in LINES]


@pytest.fixture
def everything(owner):
    return visible_to(owner)


def decide(item, accept, action):
    service = decisions.decide_tier if isinstance(item, Tier) else editing.decide_segment
    service(action, item, accept)


def test_an_accepted_tier_leaves_the_queue_and_enters_the_release(
    archive, build, out, action, everything
):
    archive.session("frog", {"tx": EVEN_LINES})
    assert build().state == "empty"

    decide(queues.TIERS.waiting(everything).get(), True, action)
    assert not queues.TIERS.waiting(everything).exists()

    build()
    assert column(out, "text") == [text for _, _, text in EVEN_LINES]
    assert not queues.TIERS.waiting(everything).exists()


def test_closed_material_can_still_be_reviewed(archive, build, everything):
    archive.session("frog", {"tx": EVEN_LINES})
    build(access="subscriber")

    samples = evidence.excerpt_of(queues.TIERS.waiting(everything).get()).samples

    assert [samples[0].text, samples[-1].text] == [EVEN_LINES[0][2], EVEN_LINES[-1][2]]


@pytest.mark.parametrize(
    ("accept", "lines", "edited", "is_asked_again"),
    [
        (False, LINES, [*LINES[:2], (5000, 6700, "okoo wé tsá")], True),
        (True, EVEN_LINES, [*EVEN_LINES[:7], (7000, 8000, "okoo wé tsá")], False),
        (
            True,
            EVEN_LINES,
            [(*line[:2], f"бэрби {'ю' * (line[0] // 1000)}") for line in EVEN_LINES],
            True,
        ),
    ],
)
def test_an_edited_tier_is_asked_about_again_unless_it_was_accepted_and_is_much_the_same(
    archive, build, action, everything, accept, lines, edited, is_asked_again
):
    archive.session("frog", {"tx": lines})
    build()
    decide(Tier.objects.get(), accept, action)

    archive.transcript("frog.eaf", {"tx": edited})

    assert build().state == ("empty" if is_asked_again else "released")
    assert queues.TIERS.waiting(everything).exists() == is_asked_again


def test_moved_files_keep_their_keys_and_decisions(archive, build, out, action):
    archive.session("old/frog", {"tx": EVEN_LINES})
    build()
    decide(Tier.objects.get(), True, action)
    build()
    decide(Segment.objects.order_by("start_ms").first(), False, action)
    decisions.correct(action, Recording.objects.all(), [("genre", "song")])
    build()
    before = [(row["id"], row["speaker"], row["domain"]) for row in released(out)]

    (archive / "old").rename(archive / "new")
    for suffix in (".wav", ".eaf"):
        (archive / f"new/frog{suffix}").rename(archive / f"new/toad{suffix}")
    build()

    assert [(row["id"], row["speaker"], row["domain"]) for row in released(out)] == before
    assert (len(before), before[0][2]) == (7, "Song/Chant")
    assert set(column(out, "source")) == {"new/toad.wav"}
    assert Recording.objects.count() == 1


def test_a_moved_archive_keeps_its_decisions(archive, build, out, action, tmp_path):
    archive.session("frog")
    build()
    decide(Segment.objects.get(start_ms=500), False, action)

    build(folder=archive.path.rename(tmp_path / "other drive"))

    assert column(out, "text") == TEXTS[1:]


def test_a_silent_segment_waits_until_a_person_accepts_it(archive, build, out, action, everything):
    archive.session("frog", silent=(0, 2300))
    build()
    assert column(out, "text") == TEXTS[1:]

    decide(queues.SEGMENTS.waiting(everything).get(), True, action)
    build()

    assert column(out, "text") == TEXTS
    assert column(out, "checked") == [True, False, False]


def test_a_rejected_segment_does_not_slip_back_in_when_edited(
    archive, build, out, action, everything
):
    archive.session("frog")
    build()
    decide(Segment.objects.get(start_ms=500), False, action)
    decide(Segment.objects.get(start_ms=5000), False, action)

    archive.transcript("frog.eaf", {"tx@S1": [(450, 2100, TEXTS[0]), *LINES[1:]]})
    build()

    assert column(out, "text") == [TEXTS[1]]
    assert [(one.start_ms, one.reason) for one in queues.SEGMENTS.waiting(everything)] == [
        (450, "changed")
    ]


def test_a_person_pairs_an_overrunning_file_with_another_recording(
    archive, build, out, action, everything
):
    archive.session("frog", seconds=4)
    archive.sound("ZOOM0007.wav")
    build()
    annotated = queues.PAIRINGS.waiting(everything).get()

    chosen = Recording.objects.get(file__path="ZOOM0007.wav")
    decisions.choose_pairing(action, annotated, chosen)
    assert not queues.PAIRINGS.waiting(everything).exists()

    build()
    assert column(out, "source") == ["ZOOM0007.wav"] * 3


def test_confirming_an_overrun_releases_what_lies_inside(archive, build, out, action, everything):
    archive.session("frog", seconds=5)
    build()
    annotated = queues.PAIRINGS.waiting(everything).get()

    decisions.choose_pairing(action, annotated, Recording.objects.get())
    build()

    assert column(out, "text") == TEXTS[:2]


def test_versions_release_their_speech_once_and_a_person_settles_the_rest(
    archive, build, out, action, everything
):
    archive.session("frog")
    revised = [*LINES[:2], (5000, 6700, "bísí léwa mbóa ásí")]
    archive.transcript("frog_v2.eaf", {"tx@S1": revised}, media="frog.wav")
    build()
    assert column(out, "text") == TEXTS[:2]

    recording = queues.VERSIONS.waiting(everything).get()
    versions, [difference] = evidence.differences(recording)
    marked = [[piece.strip() for piece, differs in text if differs] for text in difference.texts]
    assert marked == [["sωndω"], ["mbóa"]]

    decisions.choose_version(action, recording, versions[1])
    build()
    assert column(out, "text") == [text for _, _, text in revised]


@pytest.mark.parametrize(("verdict", "code"), [("ain", "ain"), ("of its own", "x-ainu")])
def test_a_person_settles_an_ambiguous_language(
    archive, build, out, action, everything, verdict, code
):
    archive.session("frog")
    build(language="Ainu")
    name = queues.LANGUAGES.waiting(everything).get().language_name

    decisions.settle_language(action, everything.get(), name, verdict)
    assert (name, queues.LANGUAGES.waiting(everything).count()) == ("Ainu", 0)

    build(language="Ainu")
    assert {(row["language"], row["language_name"]) for row in released(out)} == {(code, "Ainu")}


def test_a_correction_outlives_a_rescan_until_it_is_taken_back(archive, build, out, action):
    archive.session("frog")
    build()
    decisions.correct(action, Recording.objects.all(), [("licence", "CC BY 4.0")])

    archive.sheet({"file": "frog.wav", "licence": "CC BY-NC 4.0"})
    build()
    assert set(column(out, "licence")) == {"CC BY 4.0"}

    decisions.correct(action, Recording.objects.all(), [("licence", "")])
    build()
    assert set(column(out, "licence")) == {"CC BY-NC 4.0"}


def test_an_admin_extends_the_table_of_genres(archive, build, out, action):
    archive.session("frog")
    archive.sheet({"file": "frog.wav", "genre": "ekongo"})
    added = build().archive
    assert set(column(out, "domain")) == {"Others"}

    decisions.map_genre(action, added, "ekongo", "Song/Chant")
    build()

    assert set(column(out, "domain")) == {"Song/Chant"}


@pytest.mark.parametrize("converted", ["frog.flac", "flac/frog.flac"])
def test_a_converted_recording_keeps_its_decisions_and_split(
    archive, build, out, action, converted
):
    archive.session("frog")
    build()
    decide(Segment.objects.get(start_ms=500), False, action)
    Session.objects.update(split="test")

    write_sound(archive / converted, *soundfile.read(archive / "frog.wav"))
    (archive / "frog.wav").unlink()
    build()

    assert column(out, "text") == TEXTS[1:]
    assert {(row["source"], row["split"]) for row in released(out)} == {(converted, "test")}


def test_a_recording_renamed_without_its_transcript_stays_paired(archive, build, out):
    archive.session("frog")
    archive.session("dog")
    build()

    (archive / "frog.wav").rename(archive / "2019-03-02.wav")
    build()
    archive.session("cat")
    build()

    assert column(out, "source").count("2019-03-02.wav") == 3


def test_a_rejection_during_a_build_is_in_its_release(archive, start, work, out, action):
    archive.session("frog")
    start()
    work(until="publish")

    decide(Segment.objects.get(start_ms=500), False, action)
    work()

    assert column(out, "text") == TEXTS[1:]


def test_rejecting_everything_clears_the_earlier_release(archive, build, out, action):
    archive.session("frog")
    build()
    decide(Tier.objects.get(), False, action)

    assert (build().state, list(out.rglob("*.parquet"))) == ("empty", [])
