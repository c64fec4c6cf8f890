"""A question about segments: which ones, with what text, in what order."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

from django import forms
from django.http import QueryDict

from corpus.pipeline.histograms import MEASURES, Range
from corpus.pipeline.search.patterns import MODES, REGEX, WORD, Pattern
from corpus.statistics.scope import Scope, choice_field, cleaned, id_field, text_field

TEXT, TRANSLATION = FIELDS = ("text", "translation")
YES, NO = "yes", "no"

# Where each field of a line is, from a segment.
COLUMNS = {
    "recording": "recording__file__path",
    "collection": "recording__session__collection__name",
    "session": "recording__session__name",
    "language": "recording__language__code",
    "domain": "recording__domain",
    "split": "recording__session__split",
    "subset": "subset",
    "speaker": "speaker__name",
    "start": "start",
    "duration": "duration",
    "snr": "snr",
    "c50": "c50",
    "rate": "rate",
    "state": "reason",
    "checked": "checked",
    "overlap": "overlaps",
    TEXT: "words__text",
    TRANSLATION: "words__translation",
}
RANGED = {"start": "seconds into the recording", **{one.name: one.unit for one in MEASURES}}
CONTEXTS = ("before", "match", "after")
SORTS = (*CONTEXTS, *COLUMNS)


class Match(NamedTuple):
    before: str
    text: str
    after: str
    field: str


class QueryForm(forms.Form):
    q = text_field(
        "What to search for. Without it, every segment that fits is listed.", strip=False
    )
    mode = choice_field("By default, whole words.", *MODES)
    field = choice_field("Where to search. By default, both.", *FIELDS)
    case = choice_field("Whether case must match. By default, no.", YES, NO)
    diacritics = choice_field("Whether diacritics must match. By default, no.", YES, NO)
    session = id_field("A session's id.")
    recording = id_field("A recording's id.")
    speaker = id_field("A speaker's id.")
    checked = choice_field("Whether a person has decided on it.", YES, NO)
    overlap = choice_field("Whether someone else speaks during it.", YES, NO)
    sort = choice_field(
        "A minus reverses it. By default, corpus order.", *SORTS, *(f"-{one}" for one in SORTS)
    )


QueryForm.base_fields |= {
    f"{name}_{edge}": forms.FloatField(required=False, help_text=f"{words}, in {unit}.")
    for name, unit in RANGED.items()
    for edge, words in (("from", "At least"), ("below", "Less than"))
}


@dataclass(frozen=True)
class Query:
    scope: Scope = field(default_factory=Scope)
    q: str = ""
    mode: str = ""
    fields: tuple[str, ...] = FIELDS
    case: bool = False
    diacritics: bool = False
    ids: dict[str, int] = field(default_factory=dict)  # session, recording, speaker
    flags: dict[str, bool] = field(default_factory=dict)  # checked, overlap
    ranges: dict[str, Range] = field(default_factory=dict)
    sort: str = ""
    is_descending: bool = False

    @classmethod
    def parse(cls, query: QueryDict) -> Self:
        asked = cleaned(QueryForm(query))
        ranges = {name: Range(asked[f"{name}_from"], asked[f"{name}_below"]) for name in RANGED}
        asked["q"] = asked["q"] if asked["mode"] == REGEX else asked["q"].strip()
        sort = asked["sort"].removeprefix("-")
        return cls(
            scope=Scope.parse(query),
            q=asked["q"],
            mode=asked["mode"],
            fields=(asked["field"],) if asked["field"] else FIELDS,
            case=asked["case"] == YES,
            diacritics=asked["diacritics"] == YES,
            ids={name: asked[name] for name in ("session", "recording", "speaker") if asked[name]},
            flags={name: asked[name] == YES for name in ("checked", "overlap") if asked[name]},
            ranges={name: within for name, within in ranges.items() if within != Range()},
            sort=sort if asked["q"] or sort not in CONTEXTS else "",
            is_descending=asked["sort"].startswith("-"),
        )

    @cached_property
    def pattern(self) -> Pattern | None:
        return Pattern(self.q, self.mode or WORD, self.case, self.diacritics) if self.q else None

    @property
    def bins(self) -> list[int]:
        """Masks, with each of which a total's `bins` must share a bit."""
        ranged = [one for one in MEASURES if one.name in self.ranges]
        return [one.bins_within(self.ranges[one.name]) for one in ranged]

    def match_in(self, text: str, translation: str) -> Match | None:
        """The first, in the text or else in the translation."""
        for name, line in zip(FIELDS, (text, translation), strict=True):
            if self.pattern and name in self.fields and (place := self.pattern.place_in(line)):
                start, end = place
                return Match(line[:start], line[start:end], line[end:], name)
        return None
