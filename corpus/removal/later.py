"""The recordings that a removal's scope covers now, some of which may have come since."""

from collections.abc import Iterator

from corpus import accounting
from corpus.models import Collection, Hold, Language, Recording
from corpus.removal.ledger import Rule, Tombstone
from corpus.removal.scopes import recordings_of


def keys_under(rule: Rule, tombstone: Tombstone) -> Iterator[str]:
    language = Language.objects.filter(code=rule.language).first()
    for collection in _collections(rule, tombstone):
        session = collection.sessions.filter(key=rule.session).first()
        if bool(language) == bool(rule.language) and bool(session) == bool(rule.session):
            hold = Hold(
                collection=collection, language=language, speaker=rule.speaker, session=session
            )
            yield from recordings_of(hold).values_list("key", flat=True)


def _collections(rule: Rule, tombstone: Tombstone) -> Iterator[Collection]:
    """That of its name, or what it was renamed to. Never one that merely has some of its files."""
    removed = {gone.recording for gone in tombstone.gone if gone.collection == rule.collection}

    for named in Collection.objects.filter(name=rule.collection):
        rows = Recording.objects.filter(archive=named.archive_id)
        if 2 * len(removed.intersection(rows.values_list("key", flat=True))) <= len(removed):
            continue  # a namesake in another archive
        yield named

        members: dict[int, set[str]] = {}
        for collection_id, key in accounting.present(rows).values_list(
            "session__collection", "key"
        ):
            members.setdefault(collection_id, set()).add(key)
        if named.pk in members:
            continue

        for collection_id, keys in members.items():
            shared = len(keys & removed)
            is_narrower = bool(rule.language or rule.speaker or rule.session)
            if 2 * shared > len(removed) and (is_narrower or 2 * shared > len(keys)):
                yield Collection.objects.get(pk=collection_id)
