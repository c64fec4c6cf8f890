from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.spans import Span
from corpus.pipeline.versions import Conflict, Line, Reconciled, marked_words, reconcile


def lines(*rows, speaker="A"):
    return [Line(Span(start, end), speaker, text) for start, end, text in rows]


FIRST = lines((0, 2000, "one two"), (2000, 4000, "three"), (5000, 7000, "four five"))
EDITED = lines((0, 2000, "one two"), (2000, 4000, "thrée"), (5000, 7000, "four five"))


def test_moved_boundaries_and_spacing_are_no_conflict():
    moved = lines((40, 2400, "one  two "), (2400, 4100, "three"), (4900, 7000, "four five"))
    assert reconcile({"a": FIRST, "b": moved}) == Reconciled({"a": (0, 1, 2), "b": ()}, ())


def test_composed_and_decomposed_text_agree():
    result = reconcile({"a": lines((0, 900, "ngá")), "b": lines((0, 900, "nga\u0301"))})
    assert result == Reconciled({"a": (0,), "b": ()}, ())


def test_different_text_is_withheld_as_a_conflict():
    conflict = Conflict(Span(2000, 4000), {"a": (1,), "b": (1,)})
    assert reconcile({"a": FIRST, "b": EDITED}) == Reconciled({"a": (0, 2), "b": ()}, (conflict,))


def test_a_moved_boundary_does_not_widen_a_conflict():
    moved = lines((0, 2600, "one two"), (2600, 4000, "tree"))
    assert reconcile({"a": FIRST, "b": moved}).conflicts[0].lines == {"a": (1,), "b": (1,)}


def test_the_preferred_file_settles_conflicts():
    result = reconcile({"a": FIRST, "b": EDITED[:2]}, preferred="b")
    assert result == Reconciled({"a": (2,), "b": (0, 1)}, ())


def test_a_choice_settles_conflicts_where_the_chosen_file_is_silent():
    result = reconcile({"a": FIRST, "b": EDITED, "c": FIRST[:1]}, preferred="c")
    assert result == Reconciled({"a": (1, 2), "b": (), "c": (0,)}, ())


def test_a_choice_of_a_file_that_is_gone_settles_nothing():
    assert len(reconcile({"a": FIRST, "b": EDITED}, preferred="gone").conflicts) == 1


def test_different_stretches_are_all_kept():
    later = lines((6900, 9000, "six"))
    assert reconcile({"a": FIRST, "b": later}) == Reconciled({"a": (0, 1, 2), "b": (0,)}, ())


def test_one_file_for_each_speaker_is_all_kept():
    other = lines((500, 900, "mm"), (3500, 5400, "yes"), (8000, 9000, "no"), speaker="B")
    assert reconcile({"a": FIRST, "b": other}) == Reconciled({"a": (0, 1, 2), "b": (0, 1, 2)}, ())


def test_merged_lines_conflict_only_if_their_words_differ():
    same = reconcile({"a": FIRST, "b": lines((0, 4000, "one two three"))})
    assert same == Reconciled({"a": (0, 1, 2), "b": ()}, ())

    other = reconcile({"a": FIRST, "b": lines((0, 4000, "one two tree"))})
    assert other.conflicts == (Conflict(Span(0, 4000), {"a": (0, 1), "b": (0,)}),)


def test_a_relabelled_speaker_is_the_same_speech():
    relabelled = [Line(line.span, "Ana", line.text) for line in EDITED]
    result = reconcile({"a": FIRST, "b": relabelled})
    assert result.kept == {"a": (0, 2), "b": ()}
    assert [conflict.span for conflict in result.conflicts] == [Span(2000, 4000)]


def test_a_relabelled_respelled_and_merged_version_conflicts():
    other = lines((0, 4000, "wʌn tu θɹi"), (5000, 7000, "fɔ faɪv"), speaker="Ana")
    assert reconcile({"a": FIRST, "b": other}).kept == {"a": (), "b": ()}


def test_a_relabelled_and_merged_line_among_agreeing_ones_is_released_once():
    first = [*FIRST, *lines((8000, 9000, "six"), (9000, 9900, "seven"))]
    other = [Line(line.span, "Ana", line.text) for line in first[2:]]
    other += lines((0, 4000, "one two three"), speaker="Ana")
    assert reconcile({"a": first, "b": other}) == Reconciled({"a": (0, 1, 2, 3, 4), "b": ()}, ())


def test_overlapping_speakers_do_not_draw_each_other_into_a_conflict():
    second = lines((2100, 3900, "yes"), speaker="B")
    result = reconcile({"a": FIRST + second, "b": EDITED + second})
    assert result.kept == {"a": (0, 2, 3), "b": ()}


def test_words_that_differ_are_marked():
    assert marked_words(["one two three four", "one too tree four"]) == [
        [("one ", False), ("two three", True), (" four", False)],
        [("one ", False), ("too tree", True), (" four", False)],
    ]


LINES = st.lists(
    st.builds(
        lambda start, length, speaker, text: Line(Span(start, start + length), speaker, text),
        st.integers(0, 9000),
        st.integers(1, 3000),
        st.sampled_from("AB"),
        st.sampled_from(["one", "two", "one two", ""]),
    ),
    max_size=8,
)


@given(LINES)
def test_a_copy_adds_nothing(own):
    result = reconcile({"a": own, "b": own})
    assert result == Reconciled({"a": tuple(range(len(own))), "b": ()}, ())


@given(LINES, LINES, LINES)
def test_order_is_irrelevant_and_a_preferred_file_is_kept_whole(a, b, c):
    assert reconcile({"a": a, "b": b, "c": c}) == reconcile({"c": c, "b": b, "a": a})

    settled = reconcile({"a": a, "b": b, "c": c}, preferred="b")
    assert (settled.kept["b"], settled.conflicts) == (tuple(range(len(b))), ())


@given(st.lists(st.text("ab \n", max_size=12), max_size=3))
def test_marked_pieces_add_up_to_the_text(texts):
    assert ["".join(piece for piece, _ in pieces) for pieces in marked_words(texts)] == texts
