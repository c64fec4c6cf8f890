import shutil

import msgspec
import numpy as np
import pytest
import soundfile

from corpus import accounting, playback
from corpus.models import (
    AnnotationFile,
    Decision,
    Hold,
    Passage,
    Recording,
    Release,
    Removal,
    Segment,
    SegmentText,
)
from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.manifest import Manifest
from corpus.pipeline.release.removal_list import opaque_id
from corpus.pipeline.spans import Span
from corpus.removal import holds, ledger, upholding
from corpus.removal.naming import Named
from corpus.statistics.census import Census
from corpus.statistics.scope import Scope
from corpus.upkeep import bring_up_to_date
from review import desk, editing, evidence
from review.models import Action, Comment
from review.queues import SEGMENTS
from tests.builders.archive import LINES, RATE, column, released
from tests.builders.sound import speech, tone, write_sound

SECRET = [
    (500, 2100, "zúzu kwáxo wa bána"),
    (2600, 4400, "mbóa vlémi ya tsúsu"),
    (5000, 6700, "léwa qórqo ásí"),
]


def record(archive, stem, seed, tiers=None):
    """Each seed is another sound."""
    write_sound(archive / f"{stem}.wav", speech(8, seed, RATE), RATE)
    archive.transcript(f"{stem}.eaf", tiers)


def stored_texts():
    return set(SegmentText.objects.values_list("text", flat=True))


def sources(out):
    return set(column(out, "source"))


@pytest.fixture
def remove(work, owner, caplog):
    def remove(**named):
        removal = upholding.uphold(Named(**named).holds(), "They asked", owner)
        work()
        assert not caplog.text
        removal.refresh_from_db()
        return removal

    return remove


@pytest.fixture
def built(archive, build):
    record(archive, "congo/secret", 1, {"tx@S1": SECRET})
    record(archive, "congo/frog", 2)
    return build()


def test_a_hold_keeps_material_out_of_a_build_in_progress_and_lifting_restores_it(
    built, start, work, build, out
):
    before = released(out)
    start()
    work(until="publish")

    hold = holds.place(Named(recording="congo/secret.wav").holds()[0], is_confirmed=False)
    work()
    assert sources(out) == {"congo/frog.wav"}

    holds.lift(hold)
    build()
    assert released(out) == before


def test_a_wide_hold_starts_only_when_confirmed_and_covers_later_recordings(
    built, archive, build, out, owner
):
    hold = holds.place(Named(language="Mbosi").holds()[0], is_confirmed=False)
    assert Census(owner, Scope()).totals["segments"] == 6

    holds.confirm(hold)
    assert Census(owner, Scope()).totals["segments"] == 0

    record(archive, "congo/later", 3)
    assert build().state == "empty"
    assert not (out / "manifest.json").exists()


def test_a_removal_shows_at_once_and_corrects_the_stored_release(built, archive, out, owner, work):
    ids = {row["id"] for row in released(out) if row["source"] == "congo/secret.wav"}
    wanted = Named(recording="congo/secret.wav").holds()
    preview = upholding.preview(wanted).receipt

    removal = upholding.uphold(wanted, "They asked", owner)
    assert stored_texts() == {text for *_, text in LINES}
    assert Census(owner, Scope()).totals["segments"] == 3
    work()

    release = Release.objects.get()
    [shard] = release.shards.all()
    assert [
        (one.sha256, one.clips) for one in msgspec.convert(release.manifest, Manifest).shards
    ] == [(shard.sha256, 3)]
    assert Census(owner, Scope(release=release.pk)).totals["segments"] == 3
    assert list(shard.file.parent.glob("*.parquet")) == [shard.file]
    assert upholding.receipt_of(removal) == preview
    assert preview.archive_files == (
        str(archive / "congo/secret.eaf"),
        str(archive / "congo/secret.wav"),
    )
    assert (preview.released_clips, preview.release_folders) == (3, (str(out),))
    assert set(ledger.public_list().splitlines()[3:]) == set(map(opaque_id, ids))


def test_the_public_list_has_every_id_that_a_clip_was_ever_released_under(
    built, archive, build, out, remove
):
    ids = set(column(out, "id"))
    archive.transcript("congo/secret.eaf", {"tx@S1": [(400, 2100, "zúzu kwáxo wa"), *SECRET[1:]]})
    build()
    ids |= set(column(out, "id"))

    remove(recording="congo/secret.wav")
    build()

    assert set(ledger.public_list().splitlines()[3:]) == set(
        map(opaque_id, ids - set(column(out, "id")))
    )
    assert len(ids) == 7


def test_removing_everything_clears_the_folder_at_the_next_build(built, build, out, remove):
    remove(collection="CONGO")

    assert build().state == "empty"
    assert not list(out.rglob("*.parquet"))


def test_a_stretch_takes_other_speakers_clips_and_leaves_the_rest(
    archive, build, out, remove, client, owner
):
    other = [(2000, 2700, "éé kókó wa"), (6800, 7900, "okoo wé tsá ya")]
    write_sound(archive / "talk.mp3", speech(8, 1, RATE), RATE, subtype=None)
    archive.transcript("talk.eaf", {"tx@A": SECRET, "tx@B": other}, media="talk.mp3")
    build()

    remove(recording="talk.mp3", start="2.65", end="0:04")
    archive.transcript(
        "talk.eaf",
        {"tx@A": SECRET, "tx@B": [*other[:1], (6800, 7900, "okoo wé")]},
        media="talk.mp3",
    )
    build()

    recording = Recording.objects.get()
    assert column(out, "text") == [SECRET[0][2], SECRET[2][2], "okoo wé"]
    assert (
        max(playback.close_up(recording, Span(2700, 3950)))
        == 0
        < max(playback.close_up(recording, Span(500, 2000)))
    )
    assert [
        line.ms
        for line in accounting.account_of(accounting.live_tallies()).left_out
        if line.reason == "removed"
    ] == [1350]

    client.force_login(owner)
    annotated = recording.annotation_files.get()
    pages = [f"/review/tiers/{tier.pk}/" for tier in annotated.tiers.all()]
    pages += [f"/review/pairings/{annotated.pk}/", f"/transcripts/{annotated.pk}/corrected.eaf"]
    assert not any("vlémi" in client.get(page, follow=True).content.decode() for page in pages)


def test_a_removed_recording_cannot_be_heard_or_read_on_any_page(built, remove, client, owner):
    remove(recording="congo/secret.eaf")
    recording = Recording.objects.get(file__path="congo/secret.wav")
    client.force_login(owner)

    assert client.get(f"/recordings/{recording.pk}/audio?start=0&end=900").status_code == 409
    assert client.get(f"/recordings/{recording.pk}/peaks").status_code == 409
    for page in (
        f"/recordings/{recording.pk}/",
        f"/review/tiers/{recording.annotation_files.get().tiers.get().pk}/",
        "/search/",
        "/languages/mdw/words/",
    ):
        assert "zúzu" not in client.get(page).content.decode()


def test_what_reviewers_wrote_goes_and_the_rest_of_a_merged_line_returns_to_review(
    built, owner, action, remove
):
    first, second, _ = Segment.objects.filter(recording__file__path="congo/secret.wav").order_by(
        "start_ms"
    )
    Action.objects.update(summary="Corrected to zúzu vlémi")
    desk.ask(SEGMENTS, first, "Is it vlémi next?", owner)
    editing.edit_segment(
        action, [first, second], [editing.Typed(Span(500, 4400), "zúzu vlémi", first.speaker.key)]
    )

    remove(recording="congo/secret.wav", start="3", end="4")

    assert (Decision.objects.get().detail, Decision.objects.get().author) == (None, owner)
    assert (Action.objects.get().summary, Comment.objects.count()) == ("Removed on request", 0)
    assert Segment.objects.get(pk=first.pk).reason == "changed"
    assert not Passage.objects.filter(skeleton__contains="vlemi").exists()


def test_a_speakers_removal_covers_every_session_that_lists_them(archive, build, out, remove):
    for seed, name in enumerate(["told", "coded", "silent", "other"]):
        record(archive, f"congo/{name}", seed)
    rows = {"told": "AP=Ana Pérez", "coded": "AP", "silent": "Jo Mba; ANA PEREZ", "other": "Jo Mba"}
    archive.sheet(
        *({"file": f"congo/{name}.wav", "speakers": people} for name, people in rows.items())
    )
    build()

    remove(speaker="Pérez, Ana")
    record(archive, "congo/later", 7, {"tx@Ana Pérez": SECRET})
    build()

    assert sources(out) == {"congo/other.wav"}
    assert stored_texts() == {text for *_, text in LINES}


@pytest.mark.parametrize(
    ("name", "trimmed_ms"),
    [("congo/secret.flac", 0), ("congo/x.mp3", 0), ("congo/cut.flac", 300), ("moved/y.flac", 0)],
)
def test_a_renamed_or_re_encoded_copy_does_not_bring_it_back(
    built, archive, build, out, remove, name, trimmed_ms
):
    removal = remove(recording="congo/secret.wav")

    samples, _ = soundfile.read(archive / "congo/secret.wav")
    for suffix in ("wav", "eaf"):
        (archive / f"congo/secret.{suffix}").unlink()
    write_sound(archive / name, 0.7 * samples[trimmed_ms * RATE // 1000 :], RATE, subtype=None)
    archive.transcript(
        name.rpartition(".")[0] + ".eaf", {"text@S2": SECRET}, media=name.partition("/")[2]
    )
    record(archive, "congo/new", 5)
    build()

    assert sources(out) == {"congo/frog.wav", "congo/new.wav"}
    assert stored_texts() == {text for *_, text in LINES}
    assert upholding.receipt_of(removal).recordings >= 1


def test_a_copy_of_a_sound_too_plain_to_know_is_known_by_its_transcript(archive, build, remove):
    beep = 0.2 * np.sin(np.arange(8 * RATE) * 0.3)
    write_sound(archive / "a/beep.wav", beep, RATE)
    archive.transcript("a/beep.eaf", {"tx@S1": SECRET})
    build()
    remove(recording="a/beep.wav")

    write_sound(archive / "a/other.mp3", beep, RATE, subtype=None)
    archive.transcript("a/other.eaf", {"tx@S1": SECRET}, media="other.mp3")
    build()

    assert stored_texts() == set()


def test_a_stretch_is_found_in_a_trimmed_copy_that_was_already_released(
    archive, build, out, remove
):
    samples = speech(20, 1, RATE)
    write_sound(archive / "s/whole.wav", samples, RATE)
    write_sound(archive / "s/part.wav", samples[4 * RATE :], RATE)
    archive.transcript(
        "s/whole.eaf", {"tx": [(start + 4000, end + 4000, text) for start, end, text in SECRET]}
    )
    archive.transcript("s/part.eaf", {"tx": SECRET})
    archive.sheet(
        {"file": "s/whole.wav", "session": "one"}, {"file": "s/part.wav", "session": "one"}
    )
    build()

    removal = remove(recording="s/whole.wav", start="7", end="8")

    assert sorted(SegmentText.objects.values_list("text", flat=True)) == sorted(
        [SECRET[0][2], SECRET[2][2]] * 2
    )
    assert upholding.receipt_of(removal).released_clips == 2


def test_a_job_that_read_the_text_before_the_removal_cannot_store_it(
    built, archive, start, work, worker, owner, monkeypatch
):
    from corpus.stages import segment

    real = segment.draft_segments

    def removed_meanwhile(*arguments):
        if not Removal.objects.exists():
            upholding.uphold(Named(recording="congo/secret.wav").holds(), "They asked", owner)
        return real(*arguments)

    archive.transcript("congo/secret.eaf", {"tx@S1": SECRET[:2]})
    monkeypatch.setattr(segment, "draft_segments", removed_meanwhile)
    start()
    work()

    assert stored_texts() == {text for *_, text in LINES}


def test_a_removal_that_was_cut_short_is_finished_when_the_home_is_next_opened(built, owner):
    upholding.uphold(Named(session="secret").holds(), "They asked", owner, by_job=False)

    bring_up_to_date()

    assert Removal.objects.get().finished_at
    assert (Release.objects.get().shards.get().clips, Hold.objects.get().state) == (3, "upheld")


@pytest.mark.parametrize(
    "named",
    [
        {},
        {"recording": "congo/none.wav"},
        {"recording": ""},
        {"speaker": "Nobody"},
        {"session": "frog"},
        {"session": "secret", "start": "1"},
        {"recording": "congo/secret.wav", "start": "9"},
        {"recording": "congo/secret.wav", "end": "soon"},
        {"recording": "congo/secret.wav", "session": "secret"},
    ],
)
def test_a_name_that_fits_nothing_or_several_removes_nothing(archive, build, named):
    archive.session("congo/secret")
    archive.session("congo/frog")
    shutil.copytree(archive / "congo", archive / "alor", ignore=shutil.ignore_patterns("secret.*"))
    archive.sound("alor/frog.wav")
    build()

    with pytest.raises(Refusal):
        Named(**named).holds()


def test_other_takes_of_a_session_survive_in_a_copy_of_the_archive(
    archive, build, remove, tmp_path
):
    for seed, name in enumerate(["one", "two"]):
        write_sound(archive / f"s/{name}.wav", tone(8, 300 + 100 * seed, rate=RATE), RATE)
    archive.sheet(*({"file": f"s/{name}.wav", "session": "same"} for name in ("one", "two")))
    build()
    remove(recording="s/one.wav")

    build(folder=shutil.copytree(archive.path, tmp_path / "copy"))

    assert set(
        Recording.objects.filter(exclusion="removed").values_list("file__path", flat=True)
    ) == {"s/one.wav"}


def test_a_removed_file_that_moves_does_not_take_its_new_collection(
    built, archive, build, out, remove
):
    record(archive, "alor/dog", 3, {"tx": [(500, 2000, "okoo wé tsá ya")]})
    build()
    remove(collection="congo")

    for suffix in ("wav", "eaf"):
        (archive / f"congo/secret.{suffix}").rename(archive / f"alor/secret.{suffix}")
    build()

    assert sources(out) == {"alor/dog.wav"}


def test_a_renamed_collection_stays_removed_with_what_is_added_to_it(built, archive, build, remove):
    remove(collection="congo")

    (archive / "congo").rename(archive / "river")
    record(archive, "river/dog", 3, {"tx": [(500, 2000, "okoo wé tsá ya")]})
    build()

    assert stored_texts() == set()


def test_an_excerpt_takes_only_its_own_stretch_of_the_master_and_says_so_first(
    archive, build, remove
):
    samples = speech(30, 1, RATE)
    files = {
        "master": samples,
        "early": samples[: 8 * RATE],
        "late": samples[20 * RATE : 28 * RATE],
    }
    for name, sound in files.items():
        write_sound(archive / f"s/{name}.wav", sound, RATE)
    archive.sheet(*({"file": f"s/{name}.wav", "session": "same"} for name in files))
    build()

    preview = upholding.preview(Named(recording="s/late.wav").holds())
    remove(recording="s/late.wav")

    assert {one.file.path: spans for one, spans in preview.recordings} == {
        "s/late.wav": [],
        "s/master.wav": [Span(19_850, 28_150)],
    }
    removed = dict(Recording.objects.values_list("file__path", "removed"))
    assert (removed["s/master.wav"], removed["s/early.wav"]) == ([[19_850, 28_150]], [])


def test_another_recording_saved_under_a_removed_ones_name_is_released(
    built, archive, build, out, remove
):
    remove(recording="congo/secret.wav")

    record(archive, "congo/secret", 9, {"tx@S1": [(500, 2000, "okoo wé tsá ya")]})
    build()

    assert "okoo wé tsá ya" in column(out, "text")


def test_what_a_recording_was_before_it_was_converted_goes_too(built, archive, build, remove):
    samples, _ = soundfile.read(archive / "congo/secret.wav")
    for suffix in ("wav", "eaf"):
        (archive / f"congo/secret.{suffix}").unlink()
    write_sound(archive / "congo/renamed.flac", samples, RATE)
    archive.transcript("congo/renamed.eaf", {"tx@S1": SECRET}, media="renamed.flac")
    build()

    remove(recording="congo/renamed.flac")

    assert stored_texts() == {text for *_, text in LINES}
    assert [
        sum(one.clips for one in release.shards.all()) for release in Release.objects.all()
    ] == [3, 3]


def test_a_recording_whose_drive_was_away_is_imprinted_when_it_is_back(
    built, archive, build, remove, tmp_path
):
    archive.path.rename(tmp_path / "away")
    remove(recording="congo/secret.wav")
    (tmp_path / "away").rename(archive.path)

    samples, _ = soundfile.read(archive / "congo/secret.wav")
    write_sound(archive / "congo/other.flac", samples[RATE:], RATE)
    build()

    assert Recording.objects.get(file__path="congo/other.flac").exclusion == "removed"


def test_a_transcript_with_no_recording_shows_no_removed_line(built, archive, build, remove):
    remove(recording="congo/secret.wav")
    (archive / "congo/secret.wav").unlink()
    archive.transcript("congo/notes.eaf", {"tx@S1": SECRET, "ft@S1": LINES}, media="none.wav")
    build()

    assert evidence.pairing_samples(AnnotationFile.objects.get(file__path="congo/notes.eaf")) == []


def test_an_emptied_archive_still_clears_its_release_folder(
    built, archive, start, work, out, remove
):
    remove(recording="congo/secret.wav")
    shutil.rmtree(archive / "congo")
    (archive / "readme.txt").write_text("All gone")

    start()
    work()

    assert not list(out.rglob("*.parquet"))


def test_a_corrected_release_drops_terms_that_only_the_removed_had(archive, build, remove):
    record(archive, "congo/secret", 1, {"tx@S1": SECRET})
    record(archive, "congo/frog", 2)
    archive.sheet({"file": "congo/secret.wav", "licence": "CC BY-NC 4.0", "steward": "A council"})
    build()

    remove(recording="congo/secret.wav")

    assert [one["steward"] for one in Release.objects.get().manifest["collections"]] == [""]


def test_a_damaged_shard_does_not_stand_in_the_way(built, remove):
    file = Release.objects.get().shards.get().file
    damaged = file.read_bytes()[:-100]
    file.unlink()
    file.write_bytes(damaged)

    assert remove(recording="congo/secret.wav").finished_at
    assert not file.exists()


def test_a_decoding_that_a_removal_overtakes_leaves_no_copy(archive, build, remove, home):
    write_sound(archive / "talk.mp3", speech(8, 1, RATE), RATE, subtype=None)
    archive.transcript("talk.eaf", media="talk.mp3")
    build()
    as_a_job_read_it = Recording.objects.select_related("file").get()
    remove(recording="talk.mp3")

    with pytest.raises(Refusal, match="just been removed"):
        playback.clip(as_a_job_read_it, Span(0, 1000), None)

    assert list(home.glob("cache/*.pcm")) == []
