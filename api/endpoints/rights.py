"""A collection's rights, and the rules that normalise its text."""

from datetime import date, datetime
from typing import Annotated, Literal

import msgspec
from django import forms
from msgspec import UNSET, Meta, Struct, UnsetType
from rest_framework.request import Request

from api.bodies import Body, Text, fetched, shaped
from api.paging import Page, PageForm, by_id, by_position
from api.routing import Routes
from corpus.gates import Role
from corpus.models import Collection
from corpus.pipeline.normalising import RULES, normalise
from corpus.rights import changing, terms, text_rules
from corpus.statistics.scope import BadFilter, cleaned, text_field
from review import permissions
from review.rights import USES, change, changes_so_far

routes = Routes("Rights")


class TrialForm(forms.Form):
    rules = text_field("Rules' names, with commas between. By default, those that are saved.")


class Barred(Struct):
    """Recordings that one reason keeps from a use. With no reason, nothing does."""

    reason: str | None
    recordings: int
    ms: int


class Rights(Struct):
    """`uses` has what the gate makes of them, for a release, for synthesis and in private."""

    permanent_id: str
    steward: str
    access: str
    licence: str
    permitted_by: str
    permitted_on: date | None
    may_redistribute: bool
    may_train: bool
    may_synthesise: bool
    embargo_until: date | None
    withheld: list[str]
    notices: str
    citation: str
    seen: int
    uses: dict[str, list[Barred]]


class NewRights(Body):
    """What is left out stays as it is."""

    permanent_id: Text | UnsetType = UNSET
    steward: Text | UnsetType = UNSET
    access: Literal["", "open", "user", "closed"] | UnsetType = UNSET
    licence: Text | UnsetType = UNSET
    permitted_by: Text | UnsetType = UNSET
    permitted_on: date | UnsetType | None = UNSET
    may_redistribute: bool | UnsetType = UNSET
    may_train: bool | UnsetType = UNSET
    may_synthesise: bool | UnsetType = UNSET
    embargo_until: date | UnsetType | None = UNSET
    withheld: list[Text] | UnsetType = UNSET
    notices: Text | UnsetType = UNSET
    citation: Text | UnsetType = UNSET
    seen: Annotated[int | None, Meta(description="If they have changed since, `stale`.")] = None


class RightsChange(Struct):
    field: str
    before: str
    after: str
    author: str | None
    made_at: datetime


class TextRule(Struct):
    name: str
    label: str
    example: str
    normalised: str
    is_on: bool


class NewRules(Body):
    rules: list[Literal[tuple(RULES)]]  # type: ignore[valid-type]


class Normalised(Struct):
    text: str
    normalised: str


@routes("GET /collections/<id:pk>/rights/")
def get_rights(request: Request, pk: int) -> Rights:
    """What a steward has recorded about a collection's use."""
    return _rights(permissions.collection(request.user, pk))


@routes("PATCH /collections/<id:pk>/rights/")
def change_rights(request: Request, pk: int, body: NewRights) -> Rights:
    """Change a collection's rights, with effect at once. For stewards."""
    found = permissions.collection(request.user, pk, Role.STEWARD)
    given = msgspec.structs.asdict(body)
    values = {name: given[name] for name in changing.FIELDS if given[name] is not UNSET}

    change(found, permissions.author(request.user), body.seen, values)
    return _rights(found)


@routes("GET /collections/<id:pk>/rights/changes/", PageForm)
def list_rights_changes(request: Request, pk: int) -> Page[RightsChange]:
    """Who changed a collection's rights, and when."""
    log = permissions.collection(request.user, pk).rights_changes.all()
    return by_id(request, log, lambda rows: fetched(rows, RightsChange, author="author__username"))


@routes("GET /collections/<id:pk>/text-rules/", PageForm)
def list_text_rules(request: Request, pk: int) -> Page[TextRule]:
    """The rules that can make `text_normalised`, and which of them a collection uses."""
    saved = text_rules.rules_of(permissions.collection(request.user, pk))

    def shown(name: str) -> TextRule:
        rule = RULES[name]
        return TextRule(
            name, rule.label, rule.example, normalise(rule.example, [name]), name in saved
        )

    return by_position(request, list(RULES), shown)


@routes("PUT /collections/<id:pk>/text-rules/")
def set_text_rules(request: Request, pk: int, body: NewRules) -> None:
    """Choose the rules that the next build uses. For stewards."""
    found = permissions.collection(request.user, pk, Role.STEWARD)
    text_rules.set_rules(found, permissions.author(request.user), body.rules)


@routes("GET /collections/<id:pk>/text-rules/trial/", TrialForm, PageForm)
def try_text_rules(request: Request, pk: int) -> Page[Normalised]:
    """The lines that some rules would change, out of a sample of the collection's."""
    found = permissions.collection(request.user, pk)
    asked = cleaned(TrialForm(request.query_params))["rules"].replace(",", " ").split()
    if not RULES.keys() >= set(asked):
        raise BadFilter(f"rules: They are {', '.join(RULES)}.")

    tried = [name for name in RULES if name in (asked or text_rules.rules_of(found))]
    changes = text_rules.changes(text_rules.sample_lines(found), tried)
    return by_position(request, changes, lambda pair: Normalised(*pair))


def _rights(collection: Collection) -> Rights:
    changing.end_embargoes()
    stored = changing.rights_of(collection)
    uses = {
        name: [Barred(*verdict) for verdict in terms.verdicts(collection, purpose)]
        for name, _, purpose in USES
    }
    seen = changes_so_far(collection)
    return shaped(stored, Rights, withheld=stored.withheld_domains, seen=seen, uses=uses)
