"""Writing a correction of all a file's times, and its words' times, into ELAN files."""

import pytest

from corpus.pipeline.annotations.read import read_annotations
from corpus.pipeline.realignment.retiming import Retiming
from corpus.pipeline.write_back.eaf import corrected_eaf
from tests.builders.corrections import change, line
from tests.builders.eaf import EafTier, write_eaf
from tests.builders.eaf_layouts import LAYOUTS, STORY, rows_of, write_story
from tests.builders.eaf_rules import faults


def written(path, corrections=(), retiming=None, words=()):
    result = path.with_name("written.eaf")
    result.write_bytes(corrected_eaf(path, corrections, retiming, words))
    assert faults(result.read_bytes()) - faults(path.read_bytes()) == {}
    return result


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_tier_moves_with_a_correction_of_the_whole_file(tmp_path, layout):
    path, retiming = write_story(tmp_path / "story.eaf", layout), Retiming(700, 1.1)

    result = written(path, retiming=retiming)

    assert read_annotations(result) == retiming.document(read_annotations(path))


def test_a_line_is_corrected_where_the_whole_files_correction_has_put_it(tmp_path):
    path = write_story(tmp_path / "story.eaf", "under ref")
    start, end, text = STORY[2]
    moved = (start + 2000, end + 2000)

    result = written(path, [change([(*moved, text)], (*moved, "kuru"))], Retiming(2000))

    assert rows_of(result)["tx@A"][2] == (*moved, "kuru")


def test_times_before_zero_are_made_room_for_by_lowering_the_origin(tmp_path):
    media = [{"MEDIA_URL": "a.wav", "TIME_ORIGIN": "2500"}]
    path = write_eaf(tmp_path / "a.eaf", [EafTier("tx", [(500, 1500, "ngá wa")])], media)

    result = written(path, (), Retiming(-2000), [line("tx", -1400, -1000, "ngá")])

    assert read_annotations(result).links[0].origin_ms == 1000
    assert rows_of(result) == {"tx": [(0, 1000, "ngá wa")], "aligned-words@tx": [(100, 500, "ngá")]}


def test_a_line_that_falls_before_the_recording_is_kept_at_its_start(tmp_path):
    rows = [(0, 800, "ngá"), (900, 1500, "wa"), (3000, 4000, "ásí")]

    result = written(write_eaf(tmp_path / "a.eaf", [EafTier("tx", rows)]), (), Retiming(-2000))

    assert rows_of(result)["tx"] == [(0, 1, "ngá"), (2, 3, "wa"), (1000, 2000, "ásí")]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_speaker_gets_a_tier_of_words_once_and_the_rest_stays(tmp_path, layout):
    path = write_story(tmp_path / "story.eaf", layout)
    words = [line("tx@A", 100, 400, "a<&"), line("tx@A", 350, 600, "b"), line("tx@B", 0, 50, "ee")]

    result = written(path, words=words)

    assert rows_of(result) == rows_of(path) | {
        "aligned-words@A": [(100, 400, "a<&"), (400, 600, "b")],
        "aligned-words@B": [(0, 50, "ee")],
    }
    assert corrected_eaf(result, [], None, words) == result.read_bytes()
