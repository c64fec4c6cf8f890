"""A trained model's card: what it learnt from, how well, and on what terms."""

from typing import NamedTuple

import msgspec
from django.db.models import Sum
from django.utils.module_loading import import_string

from corpus.pipeline.errors import writing
from corpus.pipeline.release.card_terms import terms_table
from corpus.pipeline.release.manifest import Terms
from corpus.pipeline.release.markdown import plain, table
from corpus.pipeline.release.paths import CARD
from corpus.pipeline.scoring.rates import Rate
from corpus.pipeline.splits import TRAIN
from corpus.pipeline.wording import hours
from experiments.runs.evaluations import own_scores
from experiments.runs.models import Material, Run
from experiments.runs.reports import settings_of

_WITHDRAWN = """\
**Withdrawn on {:%Y-%m-%d}.** This model was trained on material that has since been removed at
someone's request. Do not use it or pass it on."""
_PRIVATE = "**Not for distribution.** It was trained on a private release."
_TERMS = """\
The terms of the speech that it learnt from come with it, and so do those of the model that it
started from. If any of that speech is removed on request, stop using it. A model can repeat what it
was trained on."""


class CardParts(NamedTuple):
    """What differs between tasks."""

    pipeline_tag: str  # the Hugging Face hub's name for what the model does
    made: str  # what Tiercel did to the model that it was given, such as "fine-tuned"
    scores: list[str]  # paragraphs of Markdown


def write_card(run: Run) -> None:
    with writing(run.model_folder / CARD):
        (run.model_folder / CARD).write_text(card_of(run), encoding="utf-8")


def iso_codes(languages: list[str]) -> list[str]:
    """The hub takes no other codes. A variety goes by its language's."""
    codes = {code.partition("-")[0] for code in languages}
    return sorted(code for code in codes if len(code) == 3)


def card_of(run: Run) -> str:
    terms, own = terms_of(run), import_string(run.kind.card)(run)
    [name, model] = plain(run.name, run.model_name)
    header = {"pipeline_tag": own.pipeline_tag, "language": iso_codes(run.languages)}
    given = {key: one for key, one in (settings_of(run) | run.versions).items() if one is not None}

    sections = [
        "\n".join(["---", *(f"{key}: {_json(value)}" for key, value in header.items()), "---"]),
        f"# {name}",
        _WITHDRAWN.format(run.withdrawn_at) if run.withdrawn_at else "",
        _PRIVATE if run.is_private else "",
        f"{model}, {own.made} by Tiercel on the release with the fingerprint `{run.fingerprint}`.",
        "## Scores",
        *own.scores,
        *plain(*run.notes),
        "## Terms",
        _TERMS,
        terms_table(terms),
        *(f"Cite: {one}" for one in plain(*{one.citation: None for one in terms}) if one),
        "## Settings and versions",
        table(["Name", "Value"], ([f"`{key}`", str(one)] for key, one in given.items())),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def of_recogniser(run: Run) -> CardParts:
    about = "Character error rates on held-out clips, with 95% intervals."
    caution = "All that it writes is machine text."
    return CardParts("automatic-speech-recognition", "fine-tuned", [about, _scores(run), caution])


def terms_of(run: Run) -> tuple[Terms, ...]:
    return msgspec.convert(run.terms, tuple[Terms, ...])


def percent(rate: Rate | None) -> str:
    return f"{rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%})" if rate else ""


def _scores(run: Run) -> str:
    before, after = (
        {one.name: one.cer for one in scores.languages} if scores else {}
        for scores in (own_scores(run, is_before=True), own_scores(run))
    )
    trained = run.material.filter(split=TRAIN).values_list("language").annotate(Sum("ms"))
    by_people = dict(trained.exclude(origin=Material.Origin.MACHINE))
    by_machine = dict(trained.filter(origin=Material.Origin.MACHINE))

    rows = (
        [
            *plain(code),
            hours(by_people.get(code, 0)),
            hours(by_machine.get(code, 0)),
            percent(before.get(code)),
            percent(after.get(code)),
        ]
        for code in run.languages
    )
    return table(
        ["Language", "Transcribed hours", "Machine-labelled hours", "Before", "After"], rows
    )


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
