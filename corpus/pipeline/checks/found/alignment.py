"""A transcript that a CTC model cannot find in its sound."""

from corpus.pipeline.checks.check import Check

MISFIT = Check(
    "poor_alignment",
    "Text does not fit the sound",
    "It fits far worse than is usual in this language. It may be another utterance's text, or "
    "the speech may be sung, faint or overlapped.",
    -35,
)

checks = [MISFIT]
