"""Other systems' lines and outside test sets, as people and toolkits save them."""

import contextlib
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.errors import BadFile, Refusal
from corpus.pipeline.scoring.hypotheses import read_hypotheses
from corpus.pipeline.scoring.outside_sets import read_set

A, B = "0a1b_000000500_000002100_abcdef", "0a1b_000002600_000004400_123456"
SAVED = {
    "csv": f'id,text\n{A},"ngá, wa"\n{B},\n',
    "unquoted": f"id,text\n{A},ngá, wa\n{B},\n",
    "excel": f"\ufeffsep=;\r\nMine\r\n\r\nClip ID;Ref;Hyp\r\n{A};x;ngá, wa\r\n{B};y;\r\n;;\r\n",
    "tsv": f"{A}\tngá, wa\n{B}\t\n",
    "text first": f"ngá, wa\t{A}\n\t{B}\n",
    "kaldi": f"speaker-12-{A} ngá, wa\nspeaker-12-{B}\n",
    "sclite": f"ngá, wa ({A})\n ({B})\n",
    "nemo": "\n".join(
        json.dumps({"audio_filepath": f"C:\\x\\{one}.WAV", "text": "x", "pred_text": text})
        for one, text in ((A, "ngá, wa"), (B, ""))
    ),
    "object": json.dumps({A: "ngá, wa", B: None}, indent=2),
    "array": json.dumps([{"id": A, "text": "ngá, wa"}, {"id": B, "text": ""}], indent=2),
}


def heard(tmp_path, content, encoding="utf-8"):
    (tmp_path / "lines").write_bytes(content.encode(encoding))
    return read_hypotheses(tmp_path / "lines", [A, B])


def folder_of(tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_lines(tmp_path, form):
    found = heard(tmp_path, SAVED[form])

    assert ({key: " ".join(one.split()) for key, one in found.texts.items()}, found.notes) == (
        {A: "ngá, wa", B: ""},
        [],
    )


def test_a_workbook_and_utf_16_are_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([A, "ngá"])
    book.save(tmp_path / "lines.xlsx")

    assert read_hypotheses(tmp_path / "lines.xlsx", [A]).texts == {A: "ngá"}
    assert heard(tmp_path, f'{A}\t"ngá\n{B}\twa"\n', "utf-16").texts == {A: '"ngá', B: 'wa"'}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "names none of the test clips"),
        (f"{A} wa\n{A} ya", "two different lines"),
        (f"id,reference,score\n{A},wa,1", "No column is headed `hypothesis`"),
        (f"id,reference\n{A},wa", "No column is headed `hypothesis`"),
        (f"{A}\twa\t0.9\n{B}\tya\t0.8", "more than two columns"),
        ('{"id": ', "not valid JSON"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(BadFile, match=cause):
        heard(tmp_path, content)


@given(st.lists(st.sampled_from([A, B, "id", "text", "wa", *',;\t|"\n ({[]}):'])))
def test_no_file_breaks_the_reader(tmp_path_factory, pieces):
    with contextlib.suppress(BadFile):
        assert heard(tmp_path_factory.getbasetemp(), "".join(pieces)).texts.keys() <= {A, B}


@pytest.mark.parametrize(
    "texts",
    [
        {"clips/one.txt": "ngá\n", "clips/Two.TXT": "\ufeffwa", "README.txt": "About this set"},
        {"metadata.csv": "file_name,transcription\nclips/one.wav,ngá\nclips\\two.mp3,wa"},
        {
            "test.tsv": "path\tsentence\none.wav\tngá\nTwo.MP3\twa",
            "train.tsv": "path\tsentence\none.wav\tx",
        },
        {"text": "one ngá\ntwo wa", "utt2spk": "one ana\ntwo ana"},
        {"clips/1.trans.txt": "one ngá\nTwo wa"},
    ],
)
def test_a_test_set_is_found_however_its_text_is_kept(tmp_path, texts):
    sounds = dict.fromkeys(["clips/one.wav", "clips/Two.MP3", "clips/._one.wav"], "")

    found = read_set(folder_of(tmp_path, sounds | texts), "mdw")

    assert [(one.id, one.text) for one in found.clips] == [
        ("clips/Two.MP3", "wa"),
        ("clips/one.wav", "ngá"),
    ]
    assert found.notes == []


def test_a_list_may_cut_long_files_and_what_it_lacks_is_counted(tmp_path):
    rows = (
        "Audio;Start;End;Text;Language\n../a.wav;0;1,5;ngá;EUS\n../a.wav;0:02;3;wa;\nb.wav;0;1;ya;"
    )
    folder_of(tmp_path, {"a.wav": "", "lists/all.csv": rows})

    found = read_set(tmp_path / "lists" / "all.csv", "mdw")

    assert [(one.span, one.language) for one in found.clips] == [
        ((0, 1500), "eus"),
        ((2000, 3000), "mdw"),
    ]
    assert found.notes == ["Left out: 1 line whose sound file was not found."]


def test_two_lists_in_one_folder_are_not_guessed_between(tmp_path):
    folder_of(tmp_path, {"a.wav": "", "one.csv": "a.wav,ngá", "two.csv": "a.wav,wa"})

    with pytest.raises(Refusal, match=r"several lists: one\.csv, two\.csv"):
        read_set(tmp_path, "mdw")
