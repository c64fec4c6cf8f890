"""The two gates: who may see a recording, and whether it may be released. Unknown means no."""

from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import BooleanField, Case, CharField, F, Q, QuerySet, Value, When

from corpus.models import Collection, Grant, Recording, User
from corpus.pipeline.licences import FORBIDDING, Purpose
from corpus.pipeline.metadata.domains import MIXED
from corpus.pipeline.reasons import FINAL, WANTED, Reason
from corpus.pipeline.splits import CLASH, HELD_OUT
from corpus.pipeline.subsets import UNLABELLED

Role = Grant.Role

_QUALITY_BARS = {"accept": "", "review": Reason.BORDERLINE, "reject": Reason.NOISY}


def visible_to(user: User | AnonymousUser, role: Role = Role.VIEWER) -> QuerySet[Collection]:
    """The collections whose files, text and audio the user may see, with at least that role."""
    if not isinstance(user, User) or not user.is_active:
        return Collection.objects.none()
    if user.is_superuser:
        return Collection.objects.all()
    return Collection.objects.filter(grants__user=user, grants__role__gte=role)


def sees_everything(user: User | AnonymousUser) -> bool:
    """Then a query can leave `visible_to` out, which spares it a join."""
    return user.is_active and user.is_superuser


def has_role(user: User | AnonymousUser, collection: Collection, role: Role) -> bool:
    return visible_to(user, role).filter(pk=collection.pk).exists()


def with_bar(
    recordings: QuerySet[Recording], purpose: Purpose = Purpose.RELEASE, is_cut: bool = False
) -> QuerySet[Any]:
    """Adds `bar`: the reason that keeps a recording from that use, or an empty string.

    Of clips that `is_cut` already, it does not matter whether the recording's file is still there.
    """
    lost = [Reason.GONE, Reason.DAMAGED] if is_cut else []
    bars = [
        _bar(Q(is_held=True), Reason.ON_HOLD),
        _bar(_is_withheld(), Reason.WITHHELD_DOMAIN),
        *([] if Purpose.PRIVATE in purpose else _terms_bars(purpose)),
    ]
    if Purpose.SYNTHESIS in purpose:
        bars.append(_bar(_none_of(_given(may_synthesise=True)), Reason.NO_SYNTHESIS))
    if not is_cut:
        bars.append(_bar(Q(language=None, language_count=1), Reason.LANGUAGE_AMBIGUOUS))

    bar = Case(
        When(~Q(exclusion__in=["", *lost]), then=F("exclusion")),
        *bars,
        default=Value(""),
        output_field=CharField(),
    )
    return recordings.annotate(bar=bar)


def releasable(
    recordings: QuerySet[Recording], purpose: Purpose = Purpose.RELEASE
) -> QuerySet[Recording]:
    return with_bar(recordings, purpose).filter(bar="")


def _terms_bars(purpose: Purpose) -> list[When]:
    """A collection's rights fill what a recording leaves empty, and the stricter wins."""
    access = Recording.Access
    allowed = [access.OPEN, access.USER]
    no_access = ~Q(access__in=allowed) & _none_of(_given(access__in=allowed))

    uses = {"may_redistribute": Purpose.REDISTRIBUTION, "may_train": Purpose.TRAINING}
    needed = [name for name, use in uses.items() if use in purpose] or uses
    permitted = _given(**dict.fromkeys(needed, True))
    unlicensed = Q(licence="") & _none_of(_given(licence_allows=True), permitted)

    # A permission overrules only the licence that was recorded with it.
    forbidden = Q(licence__iregex=FORBIDDING) & _none_of(permitted & _given(licence=F("licence")))
    forbidden |= _given(licence__gt="", licence_allows=False) & _none_of(permitted)

    lacking = Case(
        _bar(no_access, Reason.NO_RIGHTS),
        _bar(_given(permitted_by__gt=""), Reason.NO_PERMISSION),
        default=Value(Reason.NO_LICENCE.value),
    )
    return [
        _bar(Q(access=access.CLOSED) | _given(access=access.CLOSED), Reason.CLOSED),
        _bar(_given(is_embargoed=True), Reason.EMBARGOED),
        _bar(Q(access=access.UNMAPPED), Reason.ACCESS_UNMAPPED),
        _bar(forbidden, Reason.LICENCE_FORBIDS),
        When(unlicensed, then=lacking),
        _bar(no_access, Reason.NO_ACCESS),
    ]


def _bar(condition: Q, reason: Reason) -> When:
    return When(condition, then=Value(reason.value))


def _is_withheld() -> Q:
    """A recording of several domains may hold the one that is withheld."""
    return _given(withheld__gt="") & (Q(domain=MIXED) | _given(withheld__contains=F("domain")))


def _given(**lookups: object) -> Q:
    """By the rights of the recording's collection."""
    return Q(**{f"session__collection__rights__{name}": value for name, value in lookups.items()})


def _none_of(*conditions: Q) -> Q:
    """Unlike SQL's NOT, this holds too where a collection has no rights."""
    whens = (When(condition, then=False) for condition in conditions)
    return Q(Case(*whens, default=True, output_field=BooleanField()))


def subset_bar(subset: str, only: str, split: str, quality: str) -> str:
    """What keeps out one subset of a releasable recording, given its session's split."""
    if only and subset != only:
        return Reason.OTHER_SUBSET
    if split == CLASH:
        return Reason.SPLIT_CLASH
    if subset != UNLABELLED:
        return ""
    if split in HELD_OUT:
        return Reason.HELD_OUT
    return _QUALITY_BARS.get(quality, Reason.UNCHECKED)


class Standing(NamedTuple):
    """All about a recording that bears on the outcome of its time."""

    bar: str
    archive__only: str
    session__split: str
    quality: str

    def outcome(self, subset: str, reason: str) -> Reason:
        if self.bar in FINAL or (self.bar and reason in WANTED):
            return Reason(self.bar)
        if reason == Reason.READY:
            return Reason(subset_bar(subset, *self[1:]) or reason)
        if reason == Reason.SILENCE and self.quality == "reject":
            return Reason.NOISY  # the noise may well be why no speech was found
        return Reason(reason)
