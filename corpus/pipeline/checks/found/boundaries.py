"""Checks that propose other boundaries for a segment."""

from corpus.pipeline.checks.check import Check

CLIPPED_SPEECH = Check(
    "clipped_speech",
    "Its words run outside it",
    "A model hears some of its text just before or after the annotation.",
    -35,
)
SLACK_BOUNDARY = Check(
    "slack_boundary",
    "It runs well beyond its words",
    "The annotation starts long before its text is heard, or ends long after.",
    -5,
)

checks = [CLIPPED_SPEECH, SLACK_BOUNDARY]
