from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.pipeline.spans import Span
from corpus.pipeline.write_back.eaf import Correction, Line, corrected_eaf
from tests.builders.corrections import corrected, lines_of, outcome, random_corrections
from tests.builders.eaf_layouts import LAYOUTS, write_story
from tests.builders.eaf_rules import faults, words_beside

TIERS = ["tx@A", "tx@B", "tx@C"]
quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
layouts = st.sampled_from(list(LAYOUTS))
seeds = st.integers(0, 2**32)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("write_back") / "story.eaf"


def is_transcription(name):
    return name in TIERS or "(corrected" in name


def check(source, corrections):
    """The number of corrections that were set aside."""
    result = corrected(source, *corrections)
    wanted, found, set_aside = outcome(source, result, TIERS, corrections)
    before, after = (words_beside(p.read_bytes(), is_transcription) for p in (source, result))

    assert found == wanted
    assert before - after == {}
    assert corrected_eaf(source, corrections[::-1]) == result.read_bytes()
    return set_aside


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_stories_keep_elans_rules_to_begin_with(path, layout):
    assert faults(write_story(path, layout).read_bytes()) == {}


@quick
@given(layouts, seeds)
def test_corrections_that_have_room_are_written_in_place(path, layout, seed):
    write_story(path, layout)
    corrections = random_corrections(Random(seed), lines_of(path, "tx@A"), ["tx@A"])

    set_aside = check(path, corrections)

    # A word cannot run from one parent into the next.
    assert set_aside == 0 or layout == "aligned words"


@quick
@given(layouts, layouts, seeds)
def test_lines_go_between_speakers_whatever_their_layouts(path, layout, other, seed):
    write_story(path, layout, other)
    random = Random(seed)
    corrections = random_corrections(random, lines_of(path, "tx@A"), TIERS[1:])
    corrections += random_corrections(random, lines_of(path, "tx@B"), TIERS[::2])

    check(path, corrections)


@quick
@given(layouts, layouts, seeds)
def test_corrections_that_collide_lose_nothing_and_break_nothing(path, layout, other, seed):
    write_story(path, layout, other)
    random = Random(seed)
    lines = lines_of(path, *TIERS)
    random.shuffle(lines)

    def anywhere(number, near):
        start = max(0, near.start + random.choice([0, 0, -500, 250, 1000, -3000]))
        span = Span(start, start + random.choice([1, 3, 500, near.length, 2500]))
        return Line(random.choice(TIERS), span, f"kuru  new{number} molo")

    corrections = []
    for number in range(3):
        before = [lines.pop() for _ in range(random.randint(1, 2))]
        after = [anywhere(f"{number}{n}", before[0].span) for n in range(random.randint(1, 2))]
        corrections.append(Correction(tuple(before), tuple(after)))

    check(path, corrections)
