import random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.pipeline.checks.confidence import CHECKS
from corpus.pipeline.checks.norms import Line, Norms, norms_of, palette
from corpus.pipeline.checks.of_text import check_text
from corpus.pipeline.spans import Span


def line(text, seconds=2.0, speaker="Ana", overlap_ms=0):
    return Line(Span(0, round(seconds * 1000)), text, speaker, overlap_ms)


def words(count):
    return " ".join(["ŋaná", "kεla", "moŋo"][index % 3] for index in range(count))


STORY = [line(words(count), count * 0.4) for count in range(2, 14)] * 5
USUAL = norms_of(STORY)
UNKNOWN = norms_of(STORY[:5])


@pytest.mark.parametrize(
    ("count", "seconds", "expected"),
    [
        (5, 2, ()),
        (9, 2, ("odd_rate",)),
        (2, 2, ("odd_rate",)),
        (15, 2, ("too_much_text",)),
        (1, 8, ("too_little_text",)),
        (1, 3, ("odd_rate",)),
        (5, 45, ("odd_rate",)),
    ],
)
def test_rate_is_judged_beside_the_other_lines(count, seconds, expected):
    assert check_text(line(words(count), seconds), USUAL) == expected


def test_a_few_faulty_lines_do_not_move_the_norms():
    norms = norms_of([*STORY, *[line(words(40), 1)] * 6])
    assert norms.pace == USUAL.pace


@pytest.mark.parametrize(
    ("text", "seconds", "expected"),
    [
        ("a", 25, ()),
        (words(12), 1, ()),
        ("utterance 12 © ก", 1, ()),
        (words(40), 1, ("too_much_text",)),
        ("ŋ\ufffdná", 1, ("garbled_text",)),
    ],
)
def test_with_few_lines_only_the_impossible_fires(text, seconds, expected):
    assert check_text(line(text, seconds), UNKNOWN) == expected


def test_rate_is_only_marked_where_text_does_not_follow_time():
    norms = norms_of([line("ŋaná", 1 + index % 3 / 10) for index in range(60)])
    assert check_text(line("ŋaná", 12), norms) == ("odd_rate",)
    assert check_text(line("ŋaná " * 6, 1), norms) == ("odd_rate",)


@pytest.mark.parametrize("stray", ["¤", "7", "@", "д", "\ue000"])
def test_a_character_of_an_unusual_kind_is_stray(stray):
    assert check_text(line(words(5) + stray), USUAL) == ("stray_characters",)


@pytest.mark.parametrize("rare", ["Q", "ɓ", "θ", "ʼ", "\u0303", "?", "«", "\n", "\u200d"])
def test_rare_letters_marks_and_punctuation_belong(rare):
    assert check_text(line(words(5) + rare), USUAL) == ()


def test_digits_belong_where_they_write_tone():
    norms = norms_of([each._replace(text=each.text.replace("a", "1")) for each in STORY])
    assert check_text(line(words(5) + "4"), norms) == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ŋaná [points] kεla", ("bracketed_comment",)),
        ("ŋaná ((laughs))", ("bracketed_comment",)),
        ("他走了（笑着说）", ("bracketed_comment",)),
        ("<img src=x alt='a b'>", ("bracketed_comment",)),
        ("ŋa(ná) (.) kεla (0.4) [00:15]", ()),
        ("[a door slams]", ("only_comment",)),
        ("(mono kela)", ("all_in_brackets",)),
        ("[ŋaná kεla]", ("all_in_brackets",)),
    ],
)
def test_brackets(text, expected):
    assert check_text(line(text), UNKNOWN) == expected


def test_a_comment_is_not_counted_as_speech():
    text = f"{words(5)} [she points at house number 4 and then at the river behind it]"
    assert check_text(line(text), USUAL) == ("bracketed_comment",)


def test_brackets_round_phonetic_text_or_overlapping_speech_are_no_comment():
    phonetic = [line("[mono kela]"), line("[ŋaná]")]
    assert check_text(phonetic[0], norms_of(phonetic)) == ()
    assert check_text(line("[mono kela]", overlap_ms=900), UNKNOWN) == ("overlap",)


@pytest.mark.parametrize("label", ["?", "Ana?", "unknown", "A+B", "Ana / Ben", "все"])
def test_a_doubtful_label_is_an_uncertain_speaker(label):
    assert check_text(line("ŋaná", speaker=label), UNKNOWN) == ("uncertain_speaker",)


@pytest.mark.parametrize("label", ["", "X", "Allan", "Ruiz, Ana", "A [D.H.]"])
def test_an_ordinary_label_is_not(label):
    assert check_text(line("ŋaná", speaker=label), UNKNOWN) == ()


def test_a_change_of_turn_in_the_text_is_an_uncertain_speaker():
    assert check_text(line("A: ŋaná B: kεla"), UNKNOWN) == ("uncertain_speaker",)


def test_the_palette_has_own_letters_commonest_first_and_no_strays():
    assert palette(norms_of([*STORY, line("д ɛ\u0303˥ ɛ «")])) == [*"ŋáεɛ˥\u0303"]


def test_the_palette_holds_forty_at_most_and_drops_capitals_first():
    letters = "".join(map(chr, range(0x250, 0x290)))
    assert palette(norms_of([line(f"ÁÁ{letters}")])) == [*letters[:40]]


lines = st.builds(line, st.text(max_size=30) | st.text("[]()<>{} ab", max_size=12), st.floats(0, 9))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(lines, max_size=10), st.booleans())
def test_norms_survive_storage_and_ignore_order(extra, has_story):
    every = extra + STORY * has_story
    norms = norms_of(every)
    fired = [check_text(each, norms) for each in extra]

    stored = msgspec.json.decode(msgspec.json.encode(norms), type=Norms)
    assert stored == norms == norms_of(random.Random(0).sample(every, len(every)))
    assert msgspec.convert(msgspec.to_builtins(norms), Norms) == norms
    assert [check_text(each, stored) for each in extra] == fired
    assert {name for names in fired for name in names} <= CHECKS.keys()
