import csv

import pytest

from corpus import accounting
from corpus.catalogue import sheets
from corpus.models import Recording
from review import decisions
from tests.builders.archive import LINES, column, snapshot, write_sheet
from tests.builders.metadata import imdi


def reasons():
    return {line.reason.value for line in accounting.account_of(accounting.live_tallies()).left_out}


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ({"access": "", "licence": ""}, "no_rights"),
        ({"access": ""}, "no_access"),
        ({"licence": " "}, "no_licence"),
        ({"access": "Subscriber"}, "closed"),
        ({"language": "Ainu"}, "language_ambiguous"),
        ({"language": "American Sign Language"}, "sign_language"),
    ],
)
def test_unknown_or_closed_terms_release_nothing(archive, build, out, flags, reason):
    archive.session("frog")

    assert build(**flags).state == "empty"
    assert reason in reasons()
    assert not out.exists()


def test_flags_fill_only_empty_fields(archive, build, out):
    for stem in ("closed", "own", "silent"):
        archive.session(stem)
    archive.sheet(
        {"file": "closed.wav", "access": "Subscriber"},
        {"file": "own.wav", "access": "User", "licence": "research use", "language": "Abui"},
    )
    build()

    terms = zip(*(column(out, name) for name in ("source", "licence", "language")), strict=True)
    assert set(terms) == {("own.wav", "research use", "abz"), ("silent.wav", "CC0", "mdw")}


def test_a_flag_lasts_only_while_it_is_given(archive, build, out):
    archive.session("listed")
    archive.session("unlisted")
    archive.sheet({"file": "listed.wav", "access": "Open"})
    build()

    build(access="")

    assert set(column(out, "source")) == {"listed.wav"}


def test_a_copy_or_respeaking_of_closed_material_stays_closed(archive, build, out):
    for stem in ("frog", "frog_Careful", "dog"):
        archive.session(stem)
    (archive / "backup").mkdir()
    for name in ("frog.wav", "frog.eaf"):
        (archive / "backup" / name).write_bytes((archive / name).read_bytes())
    archive.sheet({"file": "./frog.wav", "access": "Closed"})
    build()

    assert set(column(out, "source")) == {"dog.wav"}


def test_a_sheet_that_cannot_be_read_opens_nothing(archive, build):
    archive.session("frog")
    (archive / "sessions.xlsx").write_bytes(b"PK\x03\x04 cut short")

    assert build().state == "empty"
    assert "access_unmapped" in reasons()


def test_an_admin_maps_an_unknown_access_term(archive, build, out, action):
    archive.session("frog")
    (archive / "frog.imdi").write_text(imdi({"frog.wav": "Level 2"}))
    first = build()

    decisions.map_access(action, first.archive, "Level 2", "user")
    build()

    assert (first.state, set(column(out, "access"))) == ("empty", {"user"})


def test_rights_are_asked_again_at_publication(archive, start, work, out, action):
    archive.session("frog")
    archive.session("dog")
    start()
    work(until="publish")

    decisions.correct(
        action, Recording.objects.filter(file__path="dog.wav"), [("access", "Closed")]
    )
    work()

    assert set(column(out, "source")) == {"frog.wav"}


def test_closing_everything_clears_the_earlier_release(archive, build, out):
    archive.session("frog")
    build()
    (out / "notes.txt").write_text("mine")
    archive.sheet({"file": "frog.wav", "access": "Closed"})

    assert "cleared" in build().message
    assert snapshot(out) == {"notes.txt": b"mine"}

    archive.sheet({"file": "frog.wav", "access": "Open"})
    assert build().state == "released"


def test_a_forgotten_flag_leaves_the_earlier_release(archive, build, out):
    archive.session("frog")
    build()
    before = snapshot(out)

    assert build(licence="").state == "empty"
    assert snapshot(out) == before


def test_the_prefilled_sheet_is_read_once_completed_and_never_overwritten(archive, build, out):
    archive.session("river/frog")
    no_flags = {"language": "", "access": "", "licence": ""}
    sheet = sheets.untouched(build(**no_flags).archive)
    [row] = rows_of(sheet)
    assert (row["file"], row["collection"], row["session"]) == ("river/frog.wav", "river", "frog")

    write_sheet(sheet, [row | {"language": "Mboshi", "access": "Open", "licence": "CC BY 4.0"}])
    completed = sheet.read_bytes()
    archive.session("river/dog")
    further = sheets.untouched(build(**no_flags).archive)

    assert set(column(out, "licence")) == {"CC BY 4.0"}
    assert sheet.read_bytes() == completed
    assert [row["file"] for row in rows_of(further)] == ["river/dog.wav"]


def test_a_label_does_not_link_people_across_sessions_but_the_sheet_does(archive, build, out):
    archive.session("frog")
    archive.session("dog")
    build()
    apart = set(column(out, "speaker"))

    archive.sheet(*({"file": name, "speakers": "S1=Okandzé"} for name in ("frog.wav", "dog.wav")))
    build()

    assert len(apart) == 2
    assert len(set(column(out, "speaker"))) == 1
    assert set(column(out, "speaker")) < apart


def test_a_participants_name_is_nowhere_in_a_release(archive, build, out):
    mention = (7000, 7900, "wa Ondongo yé")
    archive.session("Ondongo_texts/ondongo_frog", {"tx@Marie Ondongo": [*LINES, mention]})
    build()

    assert len(column(out, "text")) == 3
    assert "names_person" in reasons()
    for name, content in snapshot(out).items():
        assert b"ondongo" not in content.lower() + name.lower().encode()
        assert b"marie" not in content.lower()


def test_a_speaker_who_chose_credit_is_named(archive, build, out):
    archive.session("ondongo_frog", {"tx@Marie Ondongo": LINES})
    person = {"speakers": "Marie Ondongo", "credited": "Marie Ondongo"}
    archive.sheet({"file": "ondongo_frog.wav", **person})
    build()

    assert set(column(out, "speaker")) == {"Marie Ondongo"}
    assert set(column(out, "source")) == {"ondongo_frog.wav"}


def test_a_consent_recording_is_never_corpus_material(archive, build, out):
    archive.session("Sessions/frog/frog")
    archive.session("People/Speaker 1/agreed")
    build()

    assert set(column(out, "source")) == {"Sessions/frog/frog.wav"}
    assert not Recording.objects.get(exclusion="consent").segments.exists()


def test_a_correction_opens_only_the_restriction_that_its_author_saw(archive, build, action):
    archive.session("frog")
    build(access="")
    decisions.correct(action, Recording.objects.all(), [("access", "Open")])
    assert build(access="").state == "released"

    archive.sheet({"file": "frog.wav", "access": "Subscriber"})
    assert build().state == "empty"

    decisions.correct(action, Recording.objects.all(), [("access", "Open")])
    assert build().state == "released"


def test_a_renamed_archive_keeps_the_sheet_that_closes_it(archive, build, tmp_path):
    archive.session("frog")
    sheet = sheets.untouched(build().archive)
    write_sheet(sheet, [{"file": "frog.wav", "access": "Subscriber"}])

    assert build(folder=archive.path.rename(tmp_path / "renamed")).state == "empty"


def test_building_one_folder_does_not_open_what_the_sheet_above_closes(archive, build, out):
    for stem in ("river/frog", "river/secret", "river/rites/song", "hills/frog"):
        archive.session(stem)
    closed = ("river/secret.wav", "river/rites/", "hills/frog.wav")
    archive.sheet(*({"file": name, "access": "Subscriber"} for name in closed))

    build(folder=archive / "river")

    assert set(column(out, "source")) == {"frog.wav"}


def test_a_full_name_is_private_beyond_its_collection(archive, build, out):
    archive.session("river/frog", {"tx@Maria Ngombe": LINES})
    mentions = [(0, 450, "wa Maria Ngombe"), *LINES, (7000, 7900, "okoo Ngombe yé")]
    archive.session("hills/talk_with_Maria_Ngombe", {"tx@Speaker One": mentions})
    build()

    assert len(column(out, "text")) == 7
    assert not any(b"maria" in content.lower() for content in snapshot(out).values())


def test_a_tier_named_for_the_language_names_nobody(archive, build, out):
    archive.session("mboshi/frog", {"Mboshi": LINES})
    build()

    assert set(column(out, "source")) == {"mboshi/frog.wav"}
