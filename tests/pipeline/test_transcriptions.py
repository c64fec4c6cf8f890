from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.pipeline.edits import Edit, Part
from corpus.pipeline.pseudo_labels import Rated, surest
from corpus.pipeline.spans import Span, covered
from corpus.pipeline.transcriptions import Line, lay_out


@st.composite
def apart(draw):
    """Spans of which none overlaps another."""
    edges = sorted(draw(st.sets(st.integers(0, 60), max_size=12)))
    return [
        Span(500 * start, 500 * end) for start, end in zip(edges[::2], edges[1::2], strict=False)
    ]


def by_ear(*parts, sources=()):
    return Edit(tuple(one.judged for one in sources), parts, heard_ms=30_000)


@settings(max_examples=150, derandomize=True)
@given(apart(), apart(), apart())
def test_all_speech_is_in_exactly_one_segment_wherever_the_clips_are_cut(machine, typed, marked):
    clips = [Part(span, "", "a") for span in machine]
    parts = [Part(span, "", "a") for span in marked] + [Part(span, "ngá", "a") for span in typed]
    layout = lay_out(dict(enumerate(map(by_ear, parts), 1)), clips, [], is_clipped=True)

    spans = [one.part.span for one in layout.placed]
    spans += [span for position, span in enumerate(machine) if position not in layout.cut_up]
    assert not any(one.overlap(other) for one, other in combinations(spans, 2))
    assert covered(spans) == covered([*machine, *typed, *marked])
    assert [one.part.span for one in layout.placed if one.part.text] == typed


def test_redoing_one_part_of_a_split_leaves_the_other():
    first, second = Part(Span(0, 1000), "ngá", "a"), Part(Span(1000, 2000), "lédi", "a")
    mended = Part(Span(1000, 2100), "lédí", "a")
    edits = {1: by_ear(first, second), 2: by_ear(mended, sources=[second])}

    assert [one.part for one in lay_out(edits, [], [], True).placed] == [first, mended]


def test_a_line_that_only_touches_a_transcription_does_not_supersede_it():
    edits = {1: by_ear(Part(Span(1000, 3000), "ngá", "a"))}

    def fault_beside(end):
        return lay_out(edits, [], [Line(Span(0, end), "wa")], False).placed[0].fault

    assert (fault_beside(1200), fault_beside(1201)) == ("", "superseded")


def test_each_language_keeps_its_own_surest_quarter():
    easy = [Rated(f"easy{n}", "eus", 0.9 + n / 100) for n in range(8)]
    hard = [Rated(f"hard{n}", "mdw", n / 10) for n in range(3)]

    assert surest(easy + hard, 25) == {"easy7", "easy6", "hard2"}
    assert len(surest(easy + hard, 100)) == 11
