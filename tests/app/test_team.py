import re
import shutil

import pytest
from django.test import Client

from corpus.gates import Role
from corpus.models import Collection, Decision, Grant, Segment, Tier, User
from review import oversight
from review.models import Audit
from review.queues import QUEUES, SEGMENTS, TIERS
from tests.builders.archive import EVEN_LINES, LINES, column

PASSWORD = "seven herons at dusk"


class Person:
    def __init__(self, name, role):
        self.user = User.objects.create(username=name)
        Grant.objects.create(
            user=self.user, collection=Collection.objects.earliest("pk"), role=role
        )
        self.client = Client()
        self.client.force_login(self.user)

    def take(self, queue="segments", **query):
        """The item that they are handed, if any."""
        address = self.client.get(f"/review/{queue}/next/", query).url
        found = re.fullmatch(r"/review/(\w+/[\d-]+)/.*", address)
        return found and found[1]

    def answer(self, item, **form):
        address = f"/review/{item}/"
        return self.client.post(address, {"seen": self.client.get(address).context["seen"], **form})

    def history(self, item):
        return self.client.get(f"/review/{item}/").context["history"]

    def manage(self, **form):
        return self.client.post(f"/collections/{Collection.objects.get().pk}/", form, follow=True)


@pytest.fixture
def silent(archive, build):
    """Two segments in the queue."""
    archive.session("frog", silent=(0, 4600))
    build()


def reasons():
    return list(Segment.objects.order_by("start_ms").values_list("reason", flat=True))


def test_two_people_are_never_handed_the_same_item(silent):
    ana, ben, cai = (Person(name, Role.REVIEWER) for name in ("ana", "ben", "cai"))

    first, second = ana.take(), ben.take()

    assert None not in (first, second)
    assert (first != second, ana.take(), cai.take()) == (True, first, None)
    assert b"ana is working on this one" in ben.client.get(f"/review/{first}/").content


def test_a_skipped_item_goes_to_someone_else_until_one_begins_again(silent):
    ana = Person("ana", Role.REVIEWER)
    first = ana.take()

    ana.answer(first, do="skip")

    assert ana.take() != first
    assert ana.take(afresh="") == first


def test_a_question_stays_open_until_its_item_is_decided(silent):
    ana, ben = Person("ana", Role.REVIEWER), Person("ben", Role.REVIEWER)
    item = ana.take()

    ana.answer(item, do="ask", comment="Is this <sung>?")
    assert b"Is this &lt;sung&gt;?" in ben.client.get("/questions/").content
    assert ben.take() == item

    ben.answer(item, verdict="accept")
    assert b"sung" not in ben.client.get("/questions/").content
    assert [getattr(one, "summary", None) for one in ana.history(item)] == [
        None,
        "Accepted",
    ]


def test_an_answer_sent_twice_counts_once(silent):
    ana = Person("ana", Role.REVIEWER)
    item = ana.take()
    form = {
        "seen": ana.client.get(f"/review/{item}/").context["seen"],
        "verdict": "reject",
        "token": "7",
    }

    statuses = [ana.client.post(f"/review/{item}/", form).status_code for _ in range(2)]

    assert (statuses, Decision.objects.count()) == ([302, 302], 1)


def test_undo_puts_an_item_back_unless_someone_has_decided_since(silent):
    ana, ben = Person("ana", Role.REVIEWER), Person("ben", Role.REVIEWER)
    item = ana.take()
    ana.answer(item, verdict="reject")

    assert ana.client.post("/review/undo/").url == f"/review/{item}/"
    assert reasons() == ["no_speech", "no_speech", "ready"]

    ana.answer(item, verdict="reject")
    ben.answer(item, verdict="accept")
    assert b"cannot be undone" in ana.client.post("/review/undo/", follow=True).content
    assert reasons()[0] == "ready"


def test_double_review_needs_two_who_agree_or_a_steward(silent):
    ana, ben, sue = (
        Person("ana", Role.REVIEWER),
        Person("ben", Role.REVIEWER),
        Person("sue", Role.STEWARD),
    )
    sue.manage(do="double")
    agreed, disputed = ana.take(), ben.take()

    for item in (agreed, disputed):
        ana.answer(item, verdict="accept")
    ana.answer(agreed, verdict="accept")
    assert (reasons()[:2], ana.take(), ben.history(agreed)) == (
        ["no_speech"] * 2,
        None,
        [],
    )

    ben.answer(agreed, verdict="accept")
    ben.answer(disputed, verdict="reject")
    assert (reasons()[:2], sue.take()) == (["ready", "no_speech"], None)
    assert [one.item for one in oversight.disagreements(Collection.objects.all())] == [disputed]
    assert ben.answer(disputed, verdict="reject").status_code == 409

    sue.answer(disputed, verdict="reject")
    assert reasons()[:2] == ["ready", "rejected"]
    assert not oversight.disagreements(Collection.objects.all()).exists()
    assert oversight.agreement(Collection.objects.get())[0] == oversight.Share(1, 2)


def test_an_audit_is_blind_and_reports_precision(archive, build):
    english = [(start, end, "and then he went to the river") for start, end, _ in LINES]
    archive.session("frog", {"tx@S1": LINES, "tx@S2": [(7000, 7900, "okoo wé tsá")], "ft": english})
    build()
    sue = Person("sue", Role.STEWARD)
    sue.manage(do="audit", of="tiers", size=10)
    audit = Audit.objects.get()

    while item := sue.take("tiers", audit=audit.pk):
        tier = Tier.objects.get(pk=item.partition("/")[2])
        assert b"Score" not in sue.client.get(f"/review/{item}/?audit={audit.pk}").content
        sue.answer(
            item,
            audit="yes",
            verdict="accept" if tier.name == "tx@S1" else "reject",
            tier=tier.position,
        )

    found = oversight.findings(audit)
    assert (found.accepts, found.rejects) == (oversight.Share(1, 2), oversight.Share(1, 1))
    assert found.accepts.interval == pytest.approx((9.45, 90.55), abs=0.01)
    assert list(Decision.objects.values_list("name", "verdict")) == [("tx@S2", "reject")]


def test_a_steward_dismisses_a_check_for_the_collection(silent):
    sue = Person("sue", Role.STEWARD)

    sue.manage(do="dismiss", check="no_speech")
    assert reasons() == ["ready"] * 3

    sue.manage(do="restore", check="no_speech")
    assert reasons()[0] == "no_speech"


def test_a_line_that_is_only_a_comment_is_not_released(archive, build, out):
    archive.session("frog", {"tx": [*LINES, (7000, 7900, "[someone knocks at the door]")]})
    build()

    assert column(out, "text") == [text for _, _, text in LINES]


def test_each_role_can_do_just_its_own(silent):
    viewer, reviewer, steward = (Person(role.label, role) for role in list(Role)[:3])
    item = SEGMENTS.item(Segment.objects.get(start_ms=500))

    assert (viewer.take(), viewer.answer(item, verdict="accept").status_code) == (None, 403)
    transcript = Segment.objects.get(start_ms=500).tier.annotation_file_id
    assert viewer.client.get(f"/transcripts/{transcript}/corrected.eaf").status_code == 200
    assert reviewer.manage(do="double").status_code == 403
    assert reviewer.client.get("/metadata/").status_code == 403
    assert steward.client.get("/metadata/").status_code == 200
    assert b"cannot give that role" in steward.manage(do="invite", role=Role.STEWARD.value).content
    assert not Decision.objects.exists()


def test_an_invitation_link_works_once(silent):
    page = Person("sue", Role.STEWARD).manage(do="invite", role=Role.REVIEWER.value)
    [link] = re.findall(r"/join/[\w-]+/", page.content.decode())
    newcomer = Client()

    def join(name):
        return newcomer.post(link, {"username": name, "password1": PASSWORD, "password2": PASSWORD})

    assert b"reserved" in join("Owner").content
    assert join("ana").url == "/"
    assert Grant.objects.get(user__username="ana").role == Role.REVIEWER
    assert b"frog.wav" in newcomer.get("/recordings/").content
    assert Client().get(link).status_code == 404


def test_an_invitation_has_the_public_address_whichever_one_its_sender_uses(silent, settings):
    settings.PUBLIC_URL = "https://corpus.example.org"

    page = Person("sue", Role.STEWARD).manage(do="invite", role=Role.REVIEWER.value)

    assert b"https://corpus.example.org/join/" in page.content


def test_one_decision_settles_a_layout_but_not_other_content(archive, build, out):
    reworded = {
        name: [(start, end, f"{text} {name}") for start, end, text in EVEN_LINES]
        for name in ("wé", "tsá")
    }
    archive.session("a", {"tx@A": reworded["wé"]})
    archive.session("b", {"tx@B": reworded["tsá"]})
    archive.session(
        "c",
        {
            "tx@C": [
                (start, end, f"бэрби нодарэн {'ю' * (start // 1000)}")
                for start, end, _ in EVEN_LINES
            ]
        },
    )
    archive.session("d", {"text": EVEN_LINES[:7]})
    build()
    ana = Person("ana", Role.REVIEWER)
    assert [tier.unlocks_ms for tier in QUEUES["tiers"].doubtful()] == [24_000] * 3 + [7000]

    item = ana.take("tiers")
    shown = ana.client.get(f"/review/{item}/").context
    [alike], [different] = shown["alike"], shown["different"]
    ana.answer(
        item, verdict="accept", tier=0, everywhere="on", previewed=f"{alike.pk} {different.pk}"
    )
    build()

    assert set(column(out, "source")) == {"a.wav", "b.wav"}
    assert [tier.name for tier in TIERS.doubtful()] == ["tx@C", "text"]

    ana.client.post("/review/undo/")
    assert TIERS.doubtful().count() == 4
    assert build().state == "empty"


def test_a_person_chooses_another_tier_and_marks_its_translation(archive, build, out):
    notes = [(start, end, f"remark on {text}") for start, end, text in LINES]
    archive.session("frog", {"tx": EVEN_LINES, "gloss": LINES, "notes": notes})
    build()
    ana = Person("ana", Role.REVIEWER)

    ana.answer(TIERS.item(Tier.objects.get(name="tx")), verdict="accept", tier=1, translation=2)
    build()

    assert column(out, "text") == [text for _, _, text in LINES]
    assert column(out, "translation") == [text for _, _, text in notes]


def test_an_opinion_on_what_no_check_doubted_is_handed_to_a_second_person(archive, build):
    archive.session("frog")
    build()
    ana, sue = Person("ana", Role.REVIEWER), Person("sue", Role.STEWARD)
    sue.manage(do="double")
    item = SEGMENTS.item(Segment.objects.get(start_ms=500))

    ana.answer(item, verdict="reject")

    assert (ana.take(), sue.take()) == (None, item)


def test_a_reviewer_decides_nothing_in_another_archive(archive, build, tmp_path):
    archive.session("field/frog")
    archive.session("field/doubt", {"tx": EVEN_LINES})
    build()
    copy = shutil.copytree(archive.path, tmp_path / "copy")
    build(folder=copy)
    ana = Person("ana", Role.REVIEWER)

    assert ana.client.get(f"/review/{ana.take('tiers')}/").context["alike"] == []
    ana.answer(ana.take("tiers"), verdict="reject")
    ana.answer(SEGMENTS.item(Segment.objects.earliest("pk")), verdict="reject")
    build(folder=copy)

    assert (TIERS.doubtful().count(), reasons().count("rejected")) == (1, 1)
