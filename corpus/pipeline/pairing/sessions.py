"""The collection and session that a recording's path suggests, for when metadata is silent."""

import re

from corpus.pipeline.pairing.files import MediaFile
from corpus.pipeline.pairing.groups import Groups, grouped
from corpus.pipeline.pairing.model import Take
from corpus.pipeline.pairing.names import caseless, is_stock, session_stem, tokens_of
from corpus.pipeline.pairing.renditions import Renditions

# A code such as ETR009, or a whole date. A year or a person's name may hold many sessions.
_SESSION_CODE = re.compile(r"[^\W\d_].*\d|\d.*[^\W\d_]|\d{4}\D?\d\d\D?\d\d")


def takes_in_sessions(renditions: Renditions, archive_name: str) -> tuple[Take, ...]:
    labels = {take: _session_label(take) for take in renditions.of_take}
    _tell_apart(labels)

    sessions: Groups[MediaFile] = Groups()
    alike = grouped(((take.place.collection_key, caseless(labels[take])), take) for take in labels)
    linked = [
        [renditions.take_of[file] for file, _ in together]
        for together in renditions.played_together.values()
    ]
    for group in [*alike.values(), *linked]:
        for take in group[1:]:
            sessions.join(group[0], take)

    takes = []
    for members in grouped((sessions.leader(take), take) for take in labels).values():
        first = min(members, key=lambda take: (take.role != "source", take.media.path))
        for take in members:
            paths = tuple(file.media.path for file in renditions.of_take[take])
            collection = first.place.collection or archive_name
            takes.append(Take(paths, take.role, collection, labels[first]))

    return tuple(sorted(takes, key=lambda take: take.renditions))


def _session_label(take: MediaFile) -> str:
    """The folders under the collection are part of it, so adding a namesake renames nothing."""
    below = take.place.below
    stem = session_stem(take.place.annotates or take.file_name)

    if below and (take.place.is_session or _is_bundle(below[-1], stem)):
        return "/".join(below)
    return "/".join([*below, stem])


def _is_bundle(folder: str, stem: str) -> bool:
    name, folder_name = tokens_of(stem), tokens_of(folder)
    if name == folder_name or (is_stock(name) and not any(map(str.isdigit, name))):
        return True
    return name[: len(folder_name)] == folder_name and bool(_SESSION_CODE.search(folder))


def _tell_apart(labels: dict[MediaFile, str]) -> None:
    """Part different recordings that only a container parts: raw/ZOOM0001 and new/ZOOM0001."""
    clashes = grouped(
        ((take.place.collection_key, label, take.file_name, take.place.annotates), take)
        for take, label in labels.items()
    )
    for _, *later in clashes.values():
        for take in later:
            labels[take] = f"{labels[take]} ({take.place.folder})"
