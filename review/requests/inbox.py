"""Who sees which requests and removals, and which part of a request is theirs to decide."""

from django.db.models import Q, QuerySet

from corpus.gates import Role, visible_to
from corpus.models import Collection, Hold, Removal, User
from review.requests.models import Referral, RemovalRequest

UNDECIDED = (Hold.State.PROPOSED, Hold.State.ACTIVE)


def stewarded(user: User) -> QuerySet[Collection]:
    return visible_to(user, Role.STEWARD)


def requests_for(user: User) -> QuerySet[RemovalRequest]:
    """Admins see all, and so the ones that have reached no collection yet."""
    if user.is_superuser:
        return RemovalRequest.objects.all()
    referred = _referrals(user).values("request")
    return RemovalRequest.objects.filter(Q(pk__in=referred) | Q(entered_by=user))


def waiting_for(user: User) -> QuerySet[RemovalRequest]:
    """Those that they have yet to decide, or to answer."""
    undecided = Q(state=RemovalRequest.State.OPEN)
    if not user.is_superuser:
        referred = Referral.objects.filter(is_open=True)
        own = Q(pk__in=referred.filter(collection__in=stewarded(user)).values("request"))
        undecided &= own | (Q(entered_by=user) & ~Q(pk__in=Referral.objects.values("request")))
    return requests_for(user).filter(undecided | Q(has_news=True))


def listed_for(user: User, is_settled: bool) -> QuerySet[RemovalRequest]:
    waiting = waiting_for(user)
    return requests_for(user).exclude(pk__in=waiting) if is_settled else waiting


def own_referrals(request: RemovalRequest, user: User) -> QuerySet[Referral]:
    return _referrals(user).filter(request=request, is_open=True)


def count_elsewhere(request: RemovalRequest, user: User) -> int:
    """The collections of other stewards that have yet to decide it."""
    return request.referrals.filter(is_open=True).exclude(collection__in=stewarded(user)).count()


def visible_holds(request: RemovalRequest, user: User) -> QuerySet[Hold]:
    return request.holds.filter(collection__in=stewarded(user)).order_by("pk")


def own_holds(request: RemovalRequest, user: User) -> QuerySet[Hold]:
    """The undecided ones."""
    return visible_holds(request, user).filter(state__in=UNDECIDED)


def may_decide(request: RemovalRequest, user: User) -> bool:
    is_open = request.state == RemovalRequest.State.OPEN
    return is_open and (user.is_superuser or own_referrals(request, user).exists())


def removals_for(user: User) -> QuerySet[Removal]:
    """A receipt names files, so a steward sees it only if all that went was theirs."""
    if user.is_superuser:
        return Removal.objects.all()
    own = Hold.objects.filter(collection__in=stewarded(user), removal__isnull=False)
    others = Hold.objects.exclude(collection__in=stewarded(user)).filter(removal__isnull=False)
    return Removal.objects.filter(pk__in=own.values("removal")).exclude(
        pk__in=others.values("removal")
    )


def listed_removals(user: User) -> QuerySet[Removal]:
    """A copy that was found later is on the receipt of the removal that it follows."""
    return removals_for(user).filter(follows="")


def _referrals(user: User) -> QuerySet[Referral]:
    return Referral.objects.filter(collection__in=stewarded(user))
