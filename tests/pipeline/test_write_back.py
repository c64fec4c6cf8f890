import pytest
from lxml import etree

from corpus.pipeline.annotations.read import read_annotations
from tests.builders.corrections import change, corrected
from tests.builders.eaf import EafTier, write_eaf
from tests.builders.eaf_layouts import REPLY, STORY, rows_of, write_story

FIRST, SECOND, THIRD, LAST = STORY


@pytest.fixture
def after(tmp_path):
    def rows(layout, *corrections, other=None):
        path = tmp_path / "story.eaf"
        if isinstance(layout, str):
            return rows_of(corrected(write_story(path, layout, other), *corrections))
        return rows_of(corrected(write_eaf(path, layout), *corrections))

    return rows


def glossed(path):
    """Each word of `tx@A` with its gloss."""
    root = etree.parse(path)
    glosses = root.xpath("TIER[@TIER_ID='ge@A']/*/*")
    by_word = {each.get("ANNOTATION_REF"): each[0].text for each in glosses}
    words = root.xpath("TIER[@TIER_ID='tx@A']/*/*")
    return [(word[0].text, by_word.get(word.get("ANNOTATION_ID"))) for word in words]


@pytest.mark.parametrize("layout", ["plain", "under ref", "in paragraphs"])
def test_a_translation_follows_its_moved_line(after, layout):
    rows = after(layout, change([THIRD], (3800, 6200, "kuru pela")))

    assert rows["tx@A"] == [FIRST, SECOND, (3800, 6200, "kuru pela"), LAST]
    assert rows["ft@A"][2] == (3800, 6200, "line4000")


def test_a_neighbour_that_shared_the_slot_stays_put(after):
    rows = after("plain", change([FIRST], (1000, 1800, FIRST[2])))
    assert rows["tx@A"][:2] == [(1000, 1800, FIRST[2]), SECOND]


def test_a_line_takes_the_time_that_its_neighbour_gives_up(after):
    first, second = (1000, 2300, FIRST[2]), (2300, 3000, SECOND[2])
    rows = after("plain", change([FIRST], first), change([SECOND], second))
    assert rows["tx@A"][:2] == [first, second]


def test_aligned_words_move_no_further_than_they_must(after):
    rows = after("under ref", change([THIRD], (4600, 5800, THIRD[2])))

    assert rows["wd@A"][5:9] == [
        (4600, 4601, "kuru"),
        (4601, 5000, "pela"),
        (5000, 5500, "sikatu"),
        (5500, 5800, "rumo"),
    ]


def test_a_parent_widens_to_hold_its_line(after):
    rows = after("in paragraphs", change([LAST], (7000, 8400, LAST[2])))
    assert rows["ref@A"] == [(950, 8400, "paragraph")]


def test_a_split_leaves_dependants_with_the_first_piece(after):
    rows = after("plain", change([THIRD], (4000, 4500, "kuru"), (4500, 6000, "pela sikatu rumo")))

    assert rows["ft@A"][2:] == [(4000, 4500, "line4000"), (7000, 8000, "line7000")]
    assert rows["ge@A"][2] == (4000, 4500, "KURU PELA SIKATU RUMO")


def test_a_split_leaves_aligned_words_where_they_are_heard(after):
    pieces = (4000, 5000, "kuru pela"), (5000, 6000, "sikatu rumo")
    rows = after("under ref", change([THIRD], *pieces))

    assert rows["tx@A"][2:4] == list(pieces)
    assert rows["ge@A"][7:9] == [(5000, 5500, "SIKATU"), (5500, 6000, "RUMO")]


@pytest.mark.parametrize("layout", ["words", "unaligned words"])
def test_a_split_takes_the_transcriptions_own_words_along_with_their_glosses(after, layout):
    rows = after(layout, change([THIRD], (4000, 5000, "kuru pela"), (5000, 6000, "sikatu rumo")))
    assert rows["ge@A"][2:4] == [(4000, 5000, "KURU PELA"), (5000, 6000, "SIKATU RUMO")]


@pytest.mark.parametrize("layout", ["words", "unaligned words"])
def test_retyped_words_keep_their_glosses_and_a_dropped_word_leaves_its_own(tmp_path, layout):
    path = write_story(tmp_path / "story.eaf", layout)
    result = corrected(path, change([THIRD], (4000, 6000, "kuru sikátu rumo ee")))

    assert glossed(result)[5:10] == [
        ("kuru", "KURU"),
        (None, "PELA"),
        ("sikátu", "SIKATU"),
        ("rumo", "RUMO"),
        ("ee", None),
    ]


def test_a_merge_joins_associations_and_strings_words_together(after):
    rows = after("plain", change([SECOND, THIRD], (2000, 6000, "tembu kuru")))

    assert rows["ft@A"][1] == (2000, 6000, "line2000 line4000")
    assert rows["ge@A"][1] == (2000, 6000, "TEMBU WOLISA KURU PELA SIKATU RUMO")


def test_a_merge_does_not_repeat_an_entry_of_a_vocabulary(after):
    tiers = [EafTier("tx@A", STORY[:2]), EafTier("genre", ["song"] * 2, "tx@A", controlled=True)]
    rows = after(tiers, change(STORY[:2], (1000, 3000, "ŋaru")))
    assert rows["genre"] == [(1000, 3000, "song")]


def test_whole_lines_on_a_tier_typed_as_a_subdivision_merge_into_one(tmp_path):
    tiers = [EafTier("ref", STORY[:2]), EafTier("tx@A", [[FIRST[2]], [SECOND[2]]], "ref")]
    path = write_eaf(tmp_path / "story.eaf", tiers)

    result = corrected(path, change(STORY[:2], (1000, 3000, f"{FIRST[2]} {SECOND[2]}")))

    assert read_annotations(result).tiers[1].pieces == 1


def test_a_line_given_to_another_speaker_takes_its_dependants_to_their_tiers(after):
    rows = after("under ref", change([LAST], ("tx@B", *LAST)))

    assert rows["tx@A"] == STORY[:3]
    assert rows["tx@B"] == [REPLY[0], LAST, REPLY[1]]
    assert rows["ft@B"][1] == (7000, 8000, "line7000")
    assert rows["ge@B"][2:4] == [(7000, 7500, "BARINU"), (7500, 8000, "KESU")]


def test_a_new_speaker_gets_tiers_modelled_on_the_old_ones(tmp_path):
    path = write_story(tmp_path / "story.eaf", "under ref")
    tiers = read_annotations(corrected(path, change([LAST], ("tx@Ana", *LAST)))).tiers

    assert [(tier.name, tier.parent) for tier in tiers if tier.participant == "Ana"] == [
        ("ref@Ana", ""),
        ("tx@Ana", "ref@Ana"),
        ("ft@Ana", "ref@Ana"),
        ("wd@Ana", "ref@Ana"),
        ("ge@Ana", "wd@Ana"),
    ]


@pytest.mark.parametrize(
    ("source", "target", "dependant", "expected"),
    [
        ("A_phrase-txt", "B_phrase-txt", "A_phrase-gls", "B_phrase-gls"),
        ("Ana", "Bo", "Ana English", "Bo English"),
        ("tx", "tx@B", "ft", "ft@B"),
        ("tx1", "tx2", "ft1", "ft2"),
        ("Ana", "Bo", "English", "English@Bo"),
    ],
)
def test_added_tiers_follow_the_files_way_of_naming(after, source, target, dependant, expected):
    tiers = [EafTier(source, [FIRST]), EafTier(dependant, ["dog"], source)]
    rows = after(tiers, change([FIRST], (target, *FIRST), tier=source))
    assert rows[expected] == [(1000, 2000, "dog")]


def test_a_line_goes_to_a_speaker_whose_tiers_are_laid_out_differently(after):
    rows = after("under ref", change([LAST], ("tx@B", *LAST)), other="plain")

    assert rows["tx@B"][1] == LAST
    assert rows["ft@B"][1] == (7000, 8000, "line7000")
    assert rows["ref@B"] == [(7000, 8000, "n7000")]


def test_speakers_under_one_parent_pass_a_line_without_moving_the_rest(after):
    tiers = [
        EafTier("ref", [(1000, 2000, "n1")]),
        EafTier("tx@A", [FIRST[2]], "ref"),
        EafTier("tx@B", [""], "ref"),
        EafTier("ft", ["dog"], "ref"),
    ]
    rows = after(tiers, change([FIRST], ("tx@B", *FIRST)))

    assert rows == {
        "ref": [(1000, 2000, "n1")],
        "tx@A": [],
        "tx@B": [FIRST],
        "ft": [(1000, 2000, "dog")],
    }


def test_a_clamped_end_is_found_and_left_as_the_file_has_it(after):
    rows = after("plain", change([(7000, 7960, LAST[2])], (7100, 7960, "kesu")))
    assert rows["tx@A"][3] == (7100, 8000, "kesu")


def test_a_pause_is_shortened_and_an_empty_annotation_gives_way(after):
    tiers = [EafTier("tx@A", [(500, 1000, "<p:>"), FIRST, (2000, 2200, "")])]
    rows = after(tiers, change([FIRST], (800, 2300, FIRST[2])))
    assert rows == {"tx@A": [(500, 800, "<p:>"), (800, 2300, FIRST[2])]}


def test_a_pause_mark_is_never_swallowed(after):
    tiers = [EafTier("tx@A", [(500, 1000, "<p:>"), FIRST])]
    rows = after(tiers, change([FIRST], (400, 2000, FIRST[2])))
    assert rows["tx@A (corrected)"] == [(400, 2000, FIRST[2])]


def test_a_line_that_would_overlap_is_set_aside_with_any_that_counted_on_its_time(after):
    first, second = (1000, 2300, FIRST[2]), (2300, 4500, SECOND[2])
    rows = after("plain", change([FIRST], first), change([SECOND], second))

    assert rows["tx@A"] == STORY
    assert rows["tx@A (corrected)"] == [first, second]


def test_lines_whose_source_is_gone_are_set_aside_without_overlap(after):
    gone = [change([(1000, 2000, text)], (1000, 2000, f"{text}!")) for text in ("one", "two")]
    rows = after("under ref", *gone)

    assert rows["tx@A"] == STORY
    assert rows["tx@A (corrected)"] == [(1000, 2000, "one!")]
    assert rows["tx@A (corrected 2)"] == [(1000, 2000, "two!")]
