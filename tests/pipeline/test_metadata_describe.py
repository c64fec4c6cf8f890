import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.languages import LanguageClaim
from corpus.pipeline.metadata.describe import Terms
from corpus.pipeline.metadata.statement import Participant
from tests.builders.metadata import access_levels, describe, describer, imdi


def sheet(*rows, headings="file,access"):
    return {"sessions.csv": "\n".join([headings, *rows])}


@pytest.mark.parametrize(
    "target",
    [
        "c/s1/Story 1.wav",
        "c\\s1\\Story 1.wav",
        "D:\\field\\archive\\c\\s1\\Story 1.wav",
        "./c/s1/",
        "c",
        "s1",
        "Story 1.wav",
        "Story 1",
        "story_1.WAV",
        "Story 1.mp3",
        "Story 1.eaf",
        "Story 1.wav; Story 1.eaf",
    ],
)
def test_a_row_names_a_recording_in_any_usual_way(target):
    files = ["c/s1/Story 1.wav", "c/s1/Story 1.eaf"]
    described = describer(sheet(f"{target},Open"), [*files, "d/Story 10.wav"])

    assert described.describe(files, {}).access == "open"
    assert described.describe(["d/Story 10.wav"], {}).access == "unknown"
    assert described.warnings() == []


def test_paths_in_a_sheet_start_from_its_folder():
    metadata = {"c/sessions.csv": "file,access\na.wav,Open"}

    assert access_levels(metadata, ["c/a.wav", "d/a.wav", "a.wav"]) == [
        "open",
        "unknown",
        "unknown",
    ]


def test_a_decomposed_name_on_disk_matches_its_row():
    assert describe(sheet("é.wav,Closed"), "e\u0301.wav").access == "closed"


def test_an_ambiguous_row_can_close_but_never_open():
    paths = ["c/a.wav", "d/a.wav"]

    assert access_levels(sheet("a.wav,Open"), paths) == ["unknown", "unknown"]
    assert access_levels(sheet("a.wav,Closed"), paths, access="open") == ["closed", "closed"]
    assert describer(sheet("a.wav,Open"), paths).warnings() == [
        ("sessions.csv", "Row 2 names “a.wav”, which could be c/a.wav or d/a.wav: add its folder.")
    ]


def test_a_rows_collection_chooses_among_namesakes():
    metadata = sheet("a.wav,c,Open", "a.wav,d,Closed", headings="file,collection,access")

    assert access_levels(metadata, ["c/a.wav", "d/a.wav"]) == ["open", "closed"]


def test_a_mistyped_closed_row_holds_back_only_the_files_without_a_row():
    metadata = sheet("c/a.wav,Open", "c/sekret.wav,Closed")
    paths = ["c/a.wav", "c/secret.wav", "d/b.wav"]
    described = describer(metadata, [*paths, "c/a_2020.eaf"])

    assert access_levels(metadata, paths, access="open") == ["open", "unmapped", "open"]
    assert described.describe(["c/a.wav", "c/a_2020.eaf"], {}).access == "open"
    assert described.warnings() == [
        ("sessions.csv", "Row 3 names “c/sekret.wav”, which matches no file.")
    ]


def test_a_second_sheet_without_access_does_not_lift_the_hold_of_a_mistyped_row():
    metadata = sheet("sekret.wav,Closed") | {"more.csv": "file,genre\nsecret.wav,Song"}

    assert describe(metadata, "secret.wav", access="open").access == "unmapped"


def test_the_strictest_access_wins_across_sources_and_files():
    metadata = sheet("a.wav,Open", "b.eaf,Subscriber") | {"s1.imdi": imdi({"a.wav": "U"})}
    described = describer(metadata, ["a.wav", "b.eaf"], access="open")

    assert described.describe(["a.wav"], {}).access == "user"
    assert described.describe(["a.wav", "b.eaf"], {}).access_text == "Subscriber"


def test_an_archives_open_transcript_does_not_open_its_recording():
    files = ["a.wav", "a.eaf"]
    described = describer({"s1.imdi": imdi({"a.wav": "", "a.eaf": "O"})}, files)

    assert described.describe(files, {}).access == "unknown"


def test_an_unrecognised_term_waits_for_an_admin_whatever_the_flags():
    metadata = sheet("a.wav,Family only")
    waiting = describe(metadata, access="open")

    assert (waiting.access, waiting.access_text) == ("unmapped", "Family only")
    assert describe(metadata, terms=Terms(access={"Family only": "user"})).access == "user"


@pytest.mark.parametrize(
    ("broken", "expected"),
    [
        ("c/sessions.csv", ["unmapped", "unmapped", "unmapped", "open"]),
        ("c/s1/s1.session", ["unmapped", "unmapped", "open", "open"]),
        ("c/s1.imdi", ["unmapped", "unmapped", "open", "open"]),
        ("c/s1/a.wav.meta", ["unmapped", "open", "open", "open"]),
        ("c/Metadata/x.cmdi", ["unmapped", "unmapped", "open", "open"]),
    ],
)
def test_an_unreadable_file_holds_back_what_it_could_describe(broken, expected):
    metadata = {broken: "<", "c/s2.imdi": imdi({"s2/c.wav": "O"})}
    paths = ["c/s1/a.wav", "c/s1/b.wav", "c/s2/c.wav", "d/d.wav"]
    mapped = Terms(access={f"{broken} cannot be read": "open"})

    assert access_levels(metadata, paths, access="open") == expected
    assert access_levels(metadata, paths, mapped, access="open") == ["open"] * 4


def test_defaults_fill_empty_fields_only():
    flags = {"language": "mdw", "access": "open", "licence": "CC0"}
    full = sheet("a.wav,Abui,Closed,ask me", headings="file,language,access,licence")
    given_, filled = describe(full, **flags), describe({}, **flags)

    assert (given_.languages[0].name, given_.access, given_.licence) == ("Abui", "closed", "ask me")
    assert (filled.languages[0].name, filled.access, filled.licence) == ("mdw", "open", "CC0")
    assert (given_.language_from_default, filled.language_from_default) == (False, True)


@pytest.mark.parametrize("cell", ["none stated", "None", "?", "n/a"])
def test_saying_that_there_is_no_licence_is_no_licence(cell):
    assert describe(sheet(f"a.wav,{cell}", headings="file,licence")).licence == ""


def test_a_files_row_comes_before_its_folders_and_the_archives_record():
    metadata = sheet("c,Song,Hills", "c/a.wav,Interview,", headings="file,genre,collection")
    found = describe(metadata | {"c/s1.imdi": imdi({"a.wav": ""})}, "c/a.wav")

    assert (found.genre, found.collection, found.session) == ("Interview", "Hills", "s1")


def test_rows_that_disagree_on_a_files_language_both_count():
    metadata = sheet("a.wav,Abui", "a.wav,abz", "a.wav,Mboshi", headings="file,language")

    assert [claim.name for claim in describe(metadata).languages] == ["Abui", "Mboshi"]


def test_corrections_win_over_everything():
    metadata = sheet("a.wav,Closed,Abui,abz", headings="file,access,language,iso639_3")
    found = describe(metadata, corrections={"access": "Open", "language": "Mboshi", "genre": ""})

    assert (found.access, found.languages) == ("open", (LanguageClaim("Mboshi"),))


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        ({"iso639_3": "ain"}, LanguageClaim("Ainu", "ain")),
        ({"iso639_3": "abz"}, LanguageClaim("", "abz")),
        ({"variety": "Saru"}, LanguageClaim("Ainu", variety="Saru")),
    ],
)
def test_a_code_or_variety_alone_keeps_the_depositors_name_if_it_can(correction, expected):
    found = describe(sheet("a.wav,Ainu", headings="file,language"), corrections=correction)

    assert found.languages == (expected,)


def test_a_variety_alone_refines_the_default_language():
    found = describe(sheet("a.wav,Irabu", headings="file,variety"), language="mvi")

    assert found.languages == (LanguageClaim("mvi", variety="Irabu"),)


def test_a_speaker_who_is_corrected_away_stays_known_by_name():
    metadata = sheet("a.wav,S1=Ana", headings="file,speakers")
    found = describe(metadata, corrections={"speakers": "S1=Ben", "credited": "yes"})

    assert found.participants == (
        Participant("Ben", aliases=("S1",), credited=True),
        Participant("Ana", is_speaker=False),
    )


def test_credit_shows_no_more_of_a_name_than_was_chosen():
    actor = "<Actor><Name>Ana</Name><FullName>Ana Ruiz</FullName></Actor>"
    metadata = sheet("a.wav,Ana,Ana", headings="file,speakers,credited")
    found = describe(metadata | {"s1.imdi": imdi({"a.wav": ""}, actors=actor)})

    assert found.participants == (Participant("Ana", aliases=("Ana Ruiz",), credited=True),)


@pytest.mark.parametrize(
    ("path", "genre", "expected"),
    [
        ("Ana_Consent.wav", "", True),
        ("ConsentDocuments/a.wav", "", True),
        ("People/Ana/a.wav", "", True),
        ("a.wav", "Consentimiento", True),
        ("with consent/a.wav", "", False),
        ("consented/people.wav", "", False),
    ],
)
def test_consent_recordings_are_recognised(path, genre, expected):
    assert describe(sheet(f"{path},{genre}", headings="file,genre"), path).is_consent == expected


def test_a_sign_language_is_set_aside():
    assert describe({}, language="Kata Kolok").is_sign
    assert not describe({}, language="Abui").is_sign


def test_sessions_with_one_name_in_two_collections_differ():
    rows = ["a.wav,c,s1", "x.eaf,c,s1", "b.wav,d,s1"]
    paths = ["a.wav", "x.eaf", "b.wav", "none.wav"]
    described = describer(sheet(*rows, headings="file,collection,session"), paths)

    assert [described.session_of(path) for path in paths] == ["c/s1", "c/s1", "d/s1", ""]


PATHS = ["c/a.wav", "c/a.mp3", "c/b.wav", "d/a.wav", "d/e/B.wav"]
TARGETS = [*PATHS, "a", "a.wav", "b.wav", "c", "e", "x/a.wav", "gone.wav"]
ROWS = st.lists(st.tuples(st.sampled_from(TARGETS), st.sampled_from(["Open", "U", "S", "ask"])))


@given(ROWS, st.sampled_from(PATHS), st.randoms(use_true_random=False))
def test_no_other_row_and_no_order_opens_a_closed_file(rows, closed, random):
    lines = [",".join(row) for row in [*rows, (closed, "Closed")]]
    levels = access_levels(sheet(*lines), PATHS, access="open")
    random.shuffle(lines)

    assert levels[PATHS.index(closed)] == "closed"
    assert access_levels(sheet(*lines), PATHS, access="open") == levels
