import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from corpus.pipeline.flags import concern
from corpus.pipeline.repeats.alike import twins_among, twins_within
from corpus.pipeline.repeats.finding import find_in_training, find_repeats
from corpus.pipeline.repeats.lines import Written
from corpus.pipeline.repeats.settings import RepeatSettings
from corpus.pipeline.spans import Span
from tests.builders.sentences import sentences

SENTENCE = "wa áyéε ó mbóa ya tsúsu ngá lédi"
UNEVEN = [900, 4200, 1500, 2800, 6100, 1900, 3300, 1200, 5000, 2300, 3900, 2000]


def recording(texts, lengths=None, number=1, start=0, translations=None):
    lines = []
    for n, text in enumerate(texts):
        end = start + (lengths[n] if lengths else 2000 + 10 * n)
        meaning = (translations or {}).get(n, "")
        lines.append(Written(number * 1000 + n, number, Span(start, end), 1, text, meaning))
        start = end + 200
    return lines


def fired(lines):
    """Each line's check, or nothing."""
    names = dict(find_repeats(lines, None, RepeatSettings()).keys())
    return [names.get(line.id, "") for line in lines]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Subtitles by the Amara.org community", "credit"),
        ("Sous-titres réalisés par Untel", "credit"),
        ("SUBTÍTULOS POR FULANO", "credit"),
        ("Субтитры сделал кто-то", "credit"),
        ("字幕由某某提供", "credit"),
        ("ご視聴ありがとうございました。", "credit"),
        ("Thanks for watching!", "credit"),
        ("Don’t forget to subscribe.", "credit"),
        ("© 2009 All rights reserved", "credit"),
        ("Lorem ipsum dolor sit amet", "filler"),
        ("[Enter transcription here]", "filler"),
        ("Annotation 12", "filler"),
        ("#N/A", "filler"),
        ("I'm sorry, but I can't transcribe this audio.", "assistant"),
        ("00:00:01,000 --> 00:00:03,500 ngá lédi", "markup"),
        ("ngá lédi<|endoftext|>", "markup"),
        ("see www.example.org", "address"),
        *(
            (spoken, "")
            for spoken in ("todo", "nan", "Thank you.", "amara ghar", "<kʰɤ˧ʂɯ˧> dʑo˩", SENTENCE)
        ),
        ("tsamara orgu", ""),
        ("he said thanks for watching the goats", ""),
    ],
)
def test_boilerplate_is_told_from_speech(text, kind):
    found = find_repeats(recording([text]), None, RepeatSettings())

    assert found == ({(1000, "boilerplate_text"): {"kind": kind}} if kind else {})


@pytest.mark.parametrize("loop", ["ngá lédi bána ", "我们去了那里", "เราไปที่นั่น"])
def test_a_loop_is_held_back_only_if_there_is_no_time_to_sing_it(loop):
    assert fired(recording([loop * 12], [2000])) == ["looping_text"]
    assert fired(recording([loop * 12], [20_000])) == ["repetitive_text"]


@pytest.mark.parametrize("text", ["kupu-kupu kupu-kupu", "hahahahahaha", "a wa kam, " * 3])
def test_reduplication_laughter_and_saying_it_thrice_are_no_loop(text):
    assert fired(recording([text], [700])) == [""]


def test_a_sentence_on_annotations_of_every_length_is_stamped():
    lines = recording([*sentences(4), *[SENTENCE] * 8], UNEVEN)

    assert fired(lines) == [""] * 4 + ["stamped_text"] * 8
    assert find_repeats(lines, None, RepeatSettings())[1004, "stamped_text"] == {
        "others": 7,
        "shortest_ms": 1200,
        "longest_ms": 6100,
        "places": [line.place for line in lines[5:8]],
    }


def test_a_refrain_that_always_takes_as_long_is_only_reported():
    verses = [text for verse in sentences(8) for text in (verse, SENTENCE)]

    assert fired(recording(verses)) == ["", "repeated_text"] * 8


def test_elicitation_is_only_reported_however_slowly_it_is_repeated():
    twice = [text for text in sentences(6) for _ in range(2)]
    often = [text for text in sentences(2) for _ in range(6)]

    assert fired(recording(twice, UNEVEN)) == ["repeated_text"] * 12
    assert fired(recording(often, UNEVEN)) == ["repeated_text"] * 12


def test_a_listeners_yes_is_only_reported_but_a_word_on_every_annotation_is_stamped():
    talk = [text for said in sentences(12) for text in (said, "ee")]

    assert fired(recording(talk, UNEVEN * 2)) == ["", "common_phrase"] * 12
    assert fired(recording(["Thank you."] * 12, UNEVEN)) == ["stamped_text"] * 12


def test_a_phrase_between_other_lines_is_stamped_only_if_it_lasts_too_long():
    talk = [text for said in sentences(12) for text in (said, "As-salamu alaykum")]
    lengths = [ms for ms in UNEVEN for _ in range(2)]

    assert fired(recording(talk, lengths)) == ["", "stamped_text"] * 12
    assert fired(recording(talk, [ms // 3 for ms in lengths])) == ["", "repeated_text"] * 12


@pytest.mark.parametrize(
    ("second_ms", "meaning", "expected"),
    [
        (2100, "", "repeated_text"),
        (2100, "(again)", "repeated_text"),
        (2100, "The hen has come into the village", "repeated_text"),
        (2100, "My children all sit quietly by a pool", "pasted_text"),
        (4500, "", "pasted_text"),
    ],
)
def test_a_doubled_line_needs_a_sign_that_it_was_not_said_twice(second_ms, meaning, expected):
    meanings = {0: "The hen came to the village", 1: meaning}
    lengths = [2000, second_ms, *UNEVEN]
    lines = recording([SENTENCE, SENTENCE, *sentences(10)], lengths, translations=meanings)

    assert fired(lines) == [expected] * 2 + [""] * 10


def test_a_copied_transcript_is_told_from_the_same_prompts_said_by_another():
    first = recording(sentences(8), UNEVEN)
    copy = recording(sentences(8), UNEVEN, number=2, start=2500)
    another = recording(sentences(8), [ms + 70 for ms in UNEVEN], number=3)

    assert fired(first + copy + another) == ["copied_transcript"] * 16 + ["repeated_text"] * 8


def test_prompts_in_equal_slots_are_no_copy():
    both = [line for n in (1, 2) for line in recording(sentences(8), [3000] * 8, number=n)]

    assert fired(both) == ["repeated_text"] * 16


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (SENTENCE, "Wa ayeε, o mboa ya tsusu nga-ledi!"),
        (SENTENCE, "ba áyéε ó mbóa ya tsúsu ngá lédo"),
        ("我们昨天去了河边的村子", "我们昨天去了江边的村子。"),
        ("हम कल नदी के किनारे गए थे", "हम कल नदी के किनारे गये थे"),
        ("ذَهَبْنَا إِلَى النَّهْرِ أَمْسِ", "ذهبنا إلى النهر أمس"),
    ],
)
def test_near_twins_are_found_in_any_script(one, other):
    lines = recording([one, *sentences(30)]) + recording([other], number=2)

    assert fired(lines) == ["repeated_text", *[""] * 30, "repeated_text"]


def test_held_out_text_is_matched_with_training_text():
    trained = recording([SENTENCE, "ee", *sentences(20)])
    held_out = recording([SENTENCE.upper(), f"{SENTENCE} ká", "Ee!", "bísí léwa sωndω"], number=2)

    assert find_in_training(held_out, trained, RepeatSettings()) == {
        2000: ("same", 1, trained[:1]),
        2001: ("alike", pytest.approx(25 / 27), trained[:1]),
        2002: ("short", 1, trained[1:2]),
    }


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sets(st.text("abc", min_size=1, max_size=14), max_size=25))
def test_a_twin_is_always_another_text_and_as_alike_as_it_is_said_to_be(texts):
    for text, (likeness, twin) in twins_within(texts, 0.7).items():
        assert twin in texts - {text}
        assert likeness == Levenshtein.normalized_similarity(text, twin) >= 0.7


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 199), st.integers(0, 23), st.sampled_from(["", "q", "qq"]))
def test_one_edit_anywhere_is_found_among_many_texts(number, place, typed):
    texts = sentences(200)
    edited = texts[number][:place] + typed + texts[number][place + 1 :]

    assert twins_among([edited], texts, 0.85)[edited][1] == texts[number]
    assert twins_within([*texts, edited], 0.85).keys() == {edited, texts[number]}


def test_the_order_of_the_lines_changes_nothing():
    lines = [line for n in (1, 2, 3) for line in recording([*sentences(5), "ee"], number=n)]
    shuffled = random.Random(0).sample(lines, len(lines))

    assert find_repeats(shuffled, 2.5, RepeatSettings()) == find_repeats(
        lines, 2.5, RepeatSettings()
    )


def test_a_source_is_of_more_concern_for_its_share_and_for_its_size():
    worst_first = [(40, 50), (100, 1000), (10, 10), (20, 1000), (5, 100), (1, 1)]

    assert sorted(worst_first, key=lambda pair: -concern(*pair)) == worst_first
