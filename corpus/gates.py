"""The two gates: who may see a recording, and whether it may be released. Unknown means no."""

from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import Case, CharField, F, Q, QuerySet, Value, When

from corpus.models import Collection, Grant, Recording, User
from corpus.pipeline.reasons import FINAL, WANTED, Reason
from corpus.pipeline.splits import DEV, TEST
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


def with_bar(recordings: QuerySet[Recording]) -> QuerySet[Any]:
    """Adds `bar`: the reason that keeps a recording out of releases, or an empty string."""
    access = Recording.Access
    allowed = Q(access__in=[access.OPEN, access.USER])
    bar = Case(
        When(~Q(exclusion=""), then=F("exclusion")),
        When(is_held=True, then=Value(Reason.ON_HOLD.value)),
        When(access=access.CLOSED, then=Value(Reason.CLOSED.value)),
        When(access=access.UNMAPPED, then=Value(Reason.ACCESS_UNMAPPED.value)),
        When(~allowed & Q(licence=""), then=Value(Reason.NO_RIGHTS.value)),
        When(~allowed, then=Value(Reason.NO_ACCESS.value)),
        When(licence="", then=Value(Reason.NO_LICENCE.value)),
        When(language=None, language_count=1, then=Value(Reason.LANGUAGE_AMBIGUOUS.value)),
        default=Value(""),
        output_field=CharField(),
    )
    return recordings.annotate(bar=bar)


def releasable(recordings: QuerySet[Recording]) -> QuerySet[Recording]:
    return with_bar(recordings).filter(bar="")


def subset_bar(subset: str, only: str, split: str, quality: str) -> str:
    """What keeps out one subset of a releasable recording, given its session's split."""
    if only and subset != only:
        return Reason.OTHER_SUBSET
    if subset != UNLABELLED:
        return ""
    if split in (DEV, TEST):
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
