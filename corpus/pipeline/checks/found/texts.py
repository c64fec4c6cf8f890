"""Checks for text that a machine made, or that stands in more than one place."""

from corpus.pipeline.checks.check import Check

REPEATS = [
    Check(
        "boilerplate_text",
        "Boilerplate",
        "The text comes with subtitles, a template or a program, and was probably never said.",
        -35,
    ),
    Check(
        "looping_text",
        "Text in a loop",
        "A few words come round more often than there is time for, as when a speech recogniser "
        "is stuck.",
        -35,
    ),
    Check(
        "stamped_text",
        "One line on many annotations",
        "The same text stands on annotations of very different lengths in this recording.",
        -35,
    ),
    Check(
        "pasted_text",
        "Same text as its neighbour",
        "One of the two lines may have been pasted over the other.",
        -35,
    ),
    Check(
        "copied_transcript",
        "Copied transcript",
        "Another recording has the same lines at the same times. Either it is the same sound, or "
        "one of the two has the wrong transcript.",
        -5,
    ),
    Check(
        "repetitive_text",
        "Repetitive text",
        "A few words come round many times, as they do in song.",
        0,
    ),
    Check(
        "repeated_text",
        "Repeated sentence",
        "The collection has this sentence elsewhere, as elicitation does on purpose.",
        0,
    ),
    Check(
        "common_phrase",
        "Common word or phrase",
        "The collection has this short line elsewhere, as it would a greeting.",
        0,
    ),
]

IN_TRAINING = Check(
    "text_in_training",
    "Dev or test text also in train",
    "A model may have learnt this text by heart, and so score too well on it.",
    0,
)

checks = [*REPEATS, IN_TRAINING]
