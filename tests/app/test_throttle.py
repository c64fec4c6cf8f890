from datetime import timedelta

import pytest
from django.db.models import F

from review import throttle
from review.throttle import Attempt, Limit, Throttled

TWICE = Limit("knock", 2, timedelta(hours=1))


def let_pass(minutes):
    Attempt.objects.update(expires_at=F("expires_at") - timedelta(minutes=minutes))


def test_room_comes_back_as_each_attempt_grows_old():
    throttle.spend(TWICE)
    let_pass(40)
    throttle.spend(TWICE)

    with pytest.raises(Throttled, match="in 20 min"):
        throttle.spend(TWICE)

    let_pass(20)
    assert [throttle.allows(TWICE), throttle.allows(TWICE)] == [True, False]
    assert Attempt.objects.count() == 2


def test_one_who_is_refused_uses_up_nothing_of_the_others():
    overall = Limit("knocks", 3, timedelta(hours=1))

    allowed = [throttle.allows(TWICE.of(who), overall) for who in "aaaabc"]

    assert allowed == [True, True, False, False, True, False]


@pytest.mark.parametrize(
    ("other", "shares"),
    [
        (("2001:db8::1", "2001:db8::ffff:2"), True),
        (("2001:db8::1", "2001:db8:0:1::1"), False),
        (("192.0.2.1", "::ffff:192.0.2.1"), True),
        (("::ffff:192.0.2.2", "::ffff:192.0.2.1"), False),
    ],
)
def test_a_subscriber_is_one_client(other, shares):
    throttle.spend(TWICE.of_address(other[0]), cost=2)

    assert throttle.allows(TWICE.of_address(other[1])) is not shares


def test_checking_counts_nothing_and_forgiving_starts_again():
    throttle.spend(TWICE)
    throttle.check(TWICE)
    assert not throttle.allows(TWICE, cost=2)

    throttle.forgive(TWICE)
    assert [throttle.allows(TWICE, cost=3), throttle.allows(TWICE, cost=2)] == [False, True]
