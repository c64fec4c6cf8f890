"""Which recordings a hold covers."""

from collections import defaultdict

from django.db.models import Q, QuerySet

from corpus.models import Collection, Hold, Recording, Tier
from corpus.pipeline.metadata.cells import statement_from
from corpus.pipeline.privacy import is_personal_name
from corpus.pipeline.text import fold
from corpus.removal.pairings import Pairings


def recordings_of(hold: Hold) -> QuerySet[Recording]:
    """It need not be saved. Copies of them in other archives are included."""
    own = Recording.objects.filter(session__collection=hold.collection_id)
    match hold.kind:
        case "stretch" | "recording":
            own = Recording.objects.filter(pk=hold.recording_id or 0)
        case "session":
            own = Recording.objects.filter(session=hold.session_id)
        case "speaker":
            own = own.filter(session__in=_sessions_listing(hold.collection, hold.speaker))
        case "language":
            own = own.filter(_in_language(hold))
    return Recording.objects.filter(key__in=own.values("key"))


def speakers_listed(collection: Collection) -> list[str]:
    """The people whom its metadata or tiers name, transcribed or not."""
    names = {name_key(labels[0]): labels[0] for _, labels in _mentions(collection)}
    return sorted(names.values(), key=fold)


def name_key(name: str) -> str:
    """`Pérez, Ana` is `ana perez`."""
    return " ".join(" ".join(fold(name).split(",")[::-1]).split())


def _sessions_listing(collection: Collection, name: str) -> set[int]:
    """By that name, or by a code that stands for them and for nobody else in the collection."""
    mentions = [(session, list(map(name_key, labels))) for session, labels in _mentions(collection)]
    stands_for = defaultdict(set)
    for _, (person, *codes) in mentions:
        for code in codes:
            stands_for[code].add(person)

    wanted = {name_key(name)}
    wanted |= stands_for[name_key(name)] if len(stands_for[name_key(name)]) == 1 else set()
    wanted |= {code for code, people in stands_for.items() if people and people <= wanted}
    return {session for session, (person, *_) in mentions if person in wanted}


def _mentions(collection: Collection) -> list[tuple[int, tuple[str, ...]]]:
    """A session's id, with a name and then its codes and aliases."""
    recordings = Recording.objects.filter(session__collection=collection)
    listed = [
        (session, person.labels)
        for session, cell in recordings.values_list("session", "fields__speakers").distinct()
        for person in statement_from({"speakers": str(cell or "")}, "").participants
    ]

    pairings, sessions = Pairings(), dict(recordings.values_list("pk", "session"))
    tiers = Tier.objects.filter(annotation_file__in=pairings.may_belong_to(recordings))
    rows = tiers.values_list("annotation_file", "annotation_file__recording", "label").distinct()
    labels = dict.fromkeys(
        (sessions[pk], label)
        for annotated_id, built, label in rows
        if (pk := pairings.recording_of(annotated_id, built)) in sessions
    )
    known = {(session, name_key(label)) for session, own in listed for label in own}
    return listed + [
        (session, (label,))
        for session, label in labels
        if is_personal_name(label) and (session, name_key(label)) not in known
    ]


def _in_language(hold: Hold) -> Q:
    """Also its varieties, and recordings that have it among several languages."""
    from corpus.pipeline import languages

    code = hold.language.code if hold.language else ""
    several = Recording.objects.filter(session__collection=hold.collection_id, language=None)

    def has_it(fields: dict[str, str]) -> bool:
        resolutions = map(languages.resolve, statement_from(fields, "").languages)
        return any(
            one and one.code == code for it in resolutions for one in (it.language, *it.candidates)
        )

    among = [pk for pk, fields in several.values_list("pk", "fields") if has_it(fields)]
    return Q(language__code=code) | Q(language__code__startswith=f"{code}-") | Q(pk__in=among)
