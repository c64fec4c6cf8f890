import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.annotations.read import read_annotations
from corpus.pipeline.errors import BadFile
from corpus.pipeline.text import nfc

LONG = """File type = "ooTextFile"
Object class = "TextGrid"

xmin = -0.5
xmax = 3
tiers? <exists>
size = 2
item []:
    item [1]:
        class = "IntervalTier"
        name = "Ana"
        xmin = -0.5
        xmax = 3
        intervals: size = 3
        intervals [1]:
            xmin = -0.5
            xmax = 1e-05
            text = ""
        intervals [2]:
            xmin = 1e-05
            xmax = 1.2506
            text = "ŋá ""ko""! item [2]"
        intervals [3]:
            xmin = 1.2506
            xmax = 3 ! was 4
            text = "two
lines"
    item [2]:
        class = "TextTier"
        name = "bell"
        xmin = 0
        xmax = 3
        points: size = 1
        points [1]:
            number = 0.9
            mark = "ding"
"""
EXPECTED = [(0, 1251, 'ŋá "ko"! item [2]'), (1251, 3000, "two\nlines")]


def read(folder, data):
    path = folder / "a.TextGrid"
    path.write_bytes(data)
    return read_annotations(path)


def rows(tier):
    return [(*span, text) for span, text in tier.annotations]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_long_form_is_read_however_it_was_saved(tmp_path, encoding, newline):
    speech, _ = read(tmp_path, LONG.replace("\n", newline).encode(encoding)).tiers
    assert (speech.name, rows(speech)) == ("Ana", EXPECTED)


@pytest.mark.parametrize(
    ("encoding", "mark", "text"),
    [("latin-1", "", "café"), ("cp1252", "", "l’œuf"), ("utf-16-be", "\ufeff", "ŋá")],
)
def test_praats_other_encodings_are_read(tmp_path, encoding, mark, text):
    source = f'{mark}"ooTextFile" "TextGrid" 0 1 <exists> 1 "IntervalTier" "A" 0 1 1 0 1 "{text}"'
    [tier] = read(tmp_path, source.encode(encoding)).tiers
    assert rows(tier) == [(0, 1000, text)]


def test_points_are_counted_but_have_no_span(tmp_path):
    _, bell = read(tmp_path, LONG.encode()).tiers
    assert (bell.annotations, bell.pieces, bell.untimed) == ((), 1, 1)


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r\0")), max_size=5))
def test_any_text_survives_the_short_form(tmp_path_factory, texts):
    lines = ['File type = "ooTextFile short"', '"TextGrid"', "0 9 <exists> 1"]
    lines.append(f'"IntervalTier" "A" 0 9 {len(texts)}')
    for start, text in enumerate(texts):
        escaped = text.replace('"', '""')
        lines.append(f'{start}\n{start + 1}\n"{escaped}"')

    [tier] = read(tmp_path_factory.getbasetemp(), "\n".join(lines).encode()).tiers
    assert [text for _, text in tier.annotations] == [nfc(t).strip() for t in texts if t.strip()]


@given(st.integers(0, len(LONG) - 2))
def test_a_truncated_file_is_always_refused(tmp_path_factory, length):
    with pytest.raises(BadFile):
        read(tmp_path_factory.getbasetemp(), LONG[:length].encode())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"ooBinaryFile\x08TextGrid", "binary"),
        (LONG.encode("utf-16-be"), "without a byte order mark"),
        (LONG.replace("1.2506", "1,2506").encode(), "line 21: a time such as 1.25"),
        (LONG.replace("size = 2", "size = 1").encode(), "more than its `size` lines announce"),
        (LONG.replace('"TextGrid"', '"Pitch 1"').encode(), "not a TextGrid"),
    ],
)
def test_a_file_that_cannot_be_used_names_the_cause(tmp_path, data, cause):
    with pytest.raises(BadFile, match=cause):
        read(tmp_path, data)
