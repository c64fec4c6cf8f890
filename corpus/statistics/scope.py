"""The filters that statistics, lists and searches share, and the tallies that they select."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from django import forms
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import BadRequest
from django.db.models import Q, QuerySet
from django.http import QueryDict

from corpus.gates import Role, sees_everything, visible_to
from corpus.models import Collection, Language, Release, Tally, User
from corpus.pipeline.errors import Refusal
from corpus.pipeline.metadata.domains import DOMAINS
from corpus.pipeline.reasons import Reason
from corpus.pipeline.splits import CLASH, SPLITS
from corpus.pipeline.subsets import SUBSETS

Asker = User | AnonymousUser

NONE = "none"  # as a family or a split
ANY = "any"  # as an outcome
EVERY_SPLIT = (*SPLITS, CLASH, NONE)
NO_LANGUAGE = {"und": "Unknown language", "mul": "Several languages"}


class BadFilter(Refusal, BadRequest):
    """A filter's value makes no sense."""


def text_field(help_text: str, strip: bool = True) -> forms.CharField:
    return forms.CharField(required=False, max_length=1000, strip=strip, help_text=help_text)


def id_field(help_text: str) -> forms.IntegerField:
    return forms.IntegerField(required=False, min_value=1, max_value=2**53, help_text=help_text)


def choice_field(help_text: str, *values: str) -> forms.ChoiceField:
    choices = [(str(value), str(value)) for value in values]
    return forms.ChoiceField(required=False, choices=choices, help_text=help_text)


def cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise BadFilter(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
    return form.cleaned_data


class ScopeForm(forms.Form):
    language = text_field("A language's code, or `und` or `mul`.")
    family = text_field(f"A family's name, or `{NONE}`.")
    domain = choice_field("The kind of speech.", *DOMAINS)
    collection = id_field("A collection's id.")
    archive = id_field("An archive's id.")
    subset = choice_field("With or without a transcription.", *SUBSETS)
    split = choice_field(f"`{NONE}` until a session's first release.", *EVERY_SPLIT)
    outcome = choice_field("`ready`, or a reason for being left out.", ANY, *Reason)
    release = id_field("A release's id. Without it, the corpus as it stands.")


@dataclass(frozen=True)
class Scope:
    language: str = ""
    family: str = ""
    domain: str = ""
    collection: int | None = None
    archive: int | None = None
    subset: str = ""
    split: str = ""
    outcome: str = ""
    release: int | None = None

    @classmethod
    def parse(cls, query: QueryDict) -> Self:
        return cls(**cleaned(ScopeForm(query)))

    @property
    def filters(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}

    def is_outside(self, user: Asker) -> bool:
        """Whether the user has no role on anything in it, and so can get only public statistics."""
        own = visible_to(user).filter(pk=self.collection) if self.collection else visible_to(user)
        return not sees_everything(user) and not own.exists()

    def tallies(self, user: Asker, public: bool = False) -> QuerySet[Tally]:
        """The user's own, or else the `public` ones, which count only what may be released now."""
        tallies = Tally.objects.all()
        if public:
            tallies = tallies.filter(
                collection__in=public_collections(), outcome=Reason.READY, release=None
            )
        elif not sees_everything(user):
            tallies = tallies.filter(collection__in=visible_to(user))
        tallies = tallies.filter(release=self.release).exclude(outcome=Reason.GONE)

        for name in ("language", "domain", "collection", "subset"):
            if value := getattr(self, name):
                tallies = tallies.filter(**{name: value})
        if self.archive:
            tallies = tallies.filter(collection__archive=self.archive)
        if self.split:
            tallies = tallies.filter(split="" if self.split == NONE else self.split)
        if self.outcome not in ("", ANY):
            tallies = tallies.filter(outcome=self.outcome)
        return tallies.filter(self._of_family()) if self.family else tallies

    def _of_family(self) -> Q:
        members = Language.objects.filter(family="" if self.family == NONE else self.family)
        codes = list(members.values_list("code", flat=True))
        return Q(language__in=[*codes, *NO_LANGUAGE] if self.family == NONE else codes)


def public_collections() -> QuerySet[Collection]:
    return Collection.objects.filter(has_public_statistics=True)


def releases_seen_by(user: Asker) -> QuerySet[Release]:
    """Those of archives in which the user has a role. Their tallies show that part alone."""
    stewarded = visible_to(user, Role.STEWARD).values("archive")
    releases = Release.objects.filter(archive__in=visible_to(user).values("archive"))
    return releases.filter(Q(is_private=False) | Q(archive__in=stewarded))


def choices(user: Asker, with_public: bool = False) -> dict[str, list[tuple[Any, str]]]:
    """The values and labels that each filter offers this user."""
    languages, codes = Language.objects.all(), set(NO_LANGUAGE)
    if not sees_everything(user):
        codes = set(
            Scope()
            .tallies(user, public=with_public and Scope().is_outside(user))
            .values_list("language", flat=True)
            .distinct()
        )
        languages = languages.filter(code__in=codes)
    known = list(languages.values_list("code", "name", "family"))

    collections = dict(public_collections().values_list("pk", "public_name")) if with_public else {}
    collections |= dict(visible_to(user).values_list("pk", "name"))
    releases = (
        releases_seen_by(user).select_related("archive").only("version", "name", "archive__path")
    )

    def by_label(pairs: Any) -> list[tuple[Any, str]]:
        return sorted(pairs, key=lambda pair: pair[1].casefold())

    return {
        "language": by_label(one[:2] for one in known)
        + [pair for pair in NO_LANGUAGE.items() if pair[0] in codes],
        "family": [*by_label({(one[2], one[2]) for one in known if one[2]}), (NONE, "None known")],
        "domain": [(one, one) for one in DOMAINS],
        "collection": by_label(collections.items()),
        "subset": [(one, one) for one in SUBSETS],
        "split": [(one, one) for one in EVERY_SPLIT],
        "outcome": [(one.value, one.label) for one in Reason if one != Reason.GONE],
        "release": [
            (one.pk, f"{one.archive.name} {one.version} {one.name}".strip())
            for one in releases.order_by("-pk")[:200]
        ],
    }
