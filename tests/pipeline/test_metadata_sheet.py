import csv
import io
import re

import msgspec
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.errors import BadFile
from corpus.pipeline.languages import LanguageClaim
from corpus.pipeline.metadata.columns import CORRECTABLE
from corpus.pipeline.metadata.read import is_metadata
from corpus.pipeline.metadata.statement import Participant, Statement
from corpus.pipeline.metadata.template import sheet_template
from tests.builders.metadata import access_levels, describe, read

SHEET = "file,language,access,licence\nrécit.wav,Abui,Open,CC0\n"


def workbook(rows, merge=None):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Recordings")
    for row in rows:
        sheet.append(row)
    if merge:
        sheet.merge_cells(merge)

    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        SHEET,
        SHEET.encode("utf-8-sig"),
        SHEET.encode("cp1252"),
        SHEET.replace(",", "\t").encode("utf-16"),
        SHEET.replace(",", ";").replace("\n", "\r\n"),
        SHEET.replace("\n", "\r"),
        SHEET.replace("\n", "\r").encode("mac_roman"),
        (SHEET + "\r,,,\n").encode("cp1252"),
        SHEET.replace(",", " , "),
        SHEET.replace("Open", "Open\0"),
        "Field trip, 2019\n\n" + SHEET + ",,,\n",
        "File Name,LANGUAGE,Access level (O/U/S),License\nrécit.wav,Abui,O,CC0\n",
        "Fichier;Langue;Accès;Licence\nre\u0301cit.wav;Abui;ouvert;CC0\n",
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(content):
    found = describe({"sessions.csv": content}, "récit.wav")

    assert (found.languages, found.access, found.licence) == (
        (LanguageClaim("Abui"),),
        "open",
        "CC0",
    )


def test_a_workbook_is_read_past_its_cover_with_numbers_as_typed():
    found = describe({"list.xlsx": workbook([["file", "session"], ["a.wav", 12]])})

    assert found.session == "12"


def test_a_merged_cell_speaks_for_each_of_its_rows():
    content = workbook([["file", "access"], ["a.wav", "Closed"], ["b.wav"]], merge="B2:B3")

    assert access_levels({"list.xlsx": content}, ["a.wav", "b.wav"]) == ["closed", "closed"]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("words.csv", "word,gloss\nmaa,access\n".encode("cp1252")),
        ("words.csv", 'word,gloss\n"maa,water\n'),
        ("empty.csv", ""),
        ("SOURCES.csv", "file,repository,licence,language\na.wav,somewhere,GPL,Abui\n"),
        ("lexicon.xml", "<lift><entry>"),
    ],
)
def test_a_file_that_is_not_metadata_says_nothing(path, content):
    assert read(path, content) == ()


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        ("sessions.csv", "", "no row of headings"),
        ("metadata.csv", "what,who\na.wav,Ana\n", "no row of headings"),
        ("list.csv", "item,access\na.wav,Closed\n", "no column headed “file”"),
        ("list.csv", 'file,access\n"a.wav,Open\nb.wav,Closed\n', "Row 2 is not valid CSV"),
        ("list.csv", "file,licence,access\na.wav,ask, please,Closed\n", "Row 2 has more cells"),
        ("sessions.xlsx", b"PK\x03\x04 cut short", "cannot be opened"),
    ],
)
def test_a_sheet_that_cannot_be_understood_is_refused_with_its_cause(path, content, cause):
    with pytest.raises(BadFile, match=cause):
        read(path, content)


@pytest.mark.parametrize(
    ("heading", "cell", "expected"),
    [
        ("Status", "Subscriber", "closed"),
        ("Status", "transcribed", "open"),
        ("Acess", "closed", "closed"),
        ("Accession number", "17", "open"),
        ("Confidential", "yes", "unmapped"),
        ("Confidential", "no", "open"),
        ("Consent", "no", "unmapped"),
        ("Consent", "yes", "open"),
        ("access", "unknown", "unmapped"),
        ("access", "", "open"),
    ],
)
def test_a_restriction_counts_under_any_usual_heading(heading, cell, expected):
    sheet = f"file,genre,{heading}\na.wav,Song,{cell}\n"

    assert describe({"sessions.csv": sheet}, access="open").access == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("Abui; Indonesian,abz; ind", [("Abui", "abz"), ("Indonesian", "ind")]),
        ('"Abui, Indonesian",', [("Abui", ""), ("Indonesian", "")]),
        ('"Zapotec, Isthmus",', [("Zapotec, Isthmus", "")]),
        ("n/a,", []),
    ],
)
def test_several_languages_pair_with_their_codes(cells, expected):
    found = describe({"sessions.csv": f"file,language,iso639_3\na.wav,{cells}\n"})

    assert [(claim.name, claim.iso639_3) for claim in found.languages] == expected


def test_speakers_are_tied_to_labels_credit_and_channels():
    sheet = "file,speakers,credited,channels\na.wav,S1=Ana; S2=Ben,Ben,S1=1; Ben=right\n"

    assert describe({"sessions.csv": sheet}).participants == (
        Participant("Ana", aliases=("S1",), channel=0),
        Participant("Ben", aliases=("S2",), credited=True, channel=1),
    )


def test_statements_round_trip_through_json():
    statements = read("sessions.csv", "file,language,speakers,channels\na,Abui,S1=Ana,Ana=2\n")
    stored = msgspec.json.decode(msgspec.json.encode(statements))

    assert msgspec.convert(stored, tuple[Statement, ...]) == statements


def test_a_description_survives_the_template():
    sheet = (
        "file,session,language,iso639_3,variety,access,licence,speakers,credited,channels\n"
        'a.wav,007,Abui; Malay,abz;,Takalelang,U,"ask, please","S1=Ruiz, Ana;",yes,S1=2\n'
    )
    first = describe({"sessions.csv": sheet})
    template = sheet_template([{"file": "a.wav", **first.field_values()}])

    assert list(first.field_values()) == list(CORRECTABLE)
    assert template.startswith(b"\xef\xbb\xbffile,collection,")
    assert describe({"sessions.csv": template}) == first


@given(st.text("=+-@';,\"\n 01.aé", min_size=1).map(str.strip).filter(bool))
def test_the_template_holds_no_formula_and_reads_back_as_written(name):
    template = sheet_template([{"file": name}])
    cell = list(csv.reader(io.StringIO(template.decode("utf-8-sig"))))[1][0]

    assert not re.search(r"(^|[;\n]) *[=+@-]", cell)
    assert read("sessions.csv", template)[0].targets == (name,)


@given(st.binary(max_size=60), st.sampled_from([b"", b"file,access,language,speakers\n"]))
def test_any_bytes_give_statements_or_a_named_cause(noise, headings):
    for path in ("sessions.csv", "sessions.xlsx", "a.imdi", "a.session"):
        try:
            assert all(one.origin == path for one in read(path, headings + noise))
        except BadFile as error:
            assert str(error).endswith(".")


def test_lock_files_and_hidden_files_are_not_metadata():
    paths = ["a/Sessions.XLSX", "a/x.wav.meta", "a/~$sessions.xlsx", "a/._x.imdi", "a/x.eaf"]

    assert [is_metadata(path) for path in paths] == [True, True, False, False, False]


@pytest.mark.parametrize("cell", ["12.5", "1.25E+01", "1.25e1", "125e-1"])
def test_decibels_may_be_in_a_spreadsheets_scientific_notation(cell):
    assert read("sessions.csv", f"file,snr\na.wav,{cell}")[0].snr == 12.5
