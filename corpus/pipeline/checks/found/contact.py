"""Prompts and translations in the language that a linguist and a speaker share."""

from corpus.pipeline.checks.check import Check

WRITTEN = Check(
    "contact_text",
    "Written in a contact language",
    "The words are not those of the other lines here. This may be a prompt or a translation.",
    -35,
)
SPOKEN = Check(
    "contact_speech",
    "Sounds like a contact language",
    "This may be a prompt or a translation. The model knows few languages, so listen first.",
    -35,
)

checks = [WRITTEN, SPOKEN]
