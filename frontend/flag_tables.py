"""The tables of the page of source quality."""

from collections.abc import Callable

from corpus.flags import ranking
from corpus.flags.focus import Focus
from corpus.search.query import YES
from corpus.statistics.scope import Asker
from corpus.statistics.table import Column, Row, Table

_FLAGGED = Column("flagged", "Flagged", "count", "flagged")
_SIZE = Column("segments", "Of segments", "count", "segments", {"check": None})
_SHARE = Column("percent", "Share", "percent", "flagged")
_WAITING = Column("waiting", "Waiting", "count", "flagged", {"waiting": YES})
_RECORDINGS = Column("recordings", "In recordings", "count", "flagged recordings")


def collections(user: Asker, focus: Focus, places: slice) -> Table:
    columns = [Column("collection", "Collection", opens="sources"), _FLAGGED, _SIZE, _SHARE]
    rows = [
        Row({"collection": one.collection_id}, vars(one))
        for one in ranking.collections(user, focus)[places]
    ]
    return Table("collections", "Collections", [*columns, _WAITING, _RECORDINGS], rows)


def recordings(user: Asker, focus: Focus, places: slice) -> Table:
    names = [
        Column("recording", "Recording", opens="sources"),
        Column("collection", "Collection", opens="sources", filters={"recording": None}),
    ]
    rows = [
        Row({"collection": one.collection_id, "recording": one.recording_id}, vars(one))
        for one in ranking.recordings(user, focus, places)
    ]
    return Table("recordings", "Recordings", [*names, _FLAGGED, _SIZE, _SHARE, _WAITING], rows)


def checks(user: Asker, focus: Focus, places: slice) -> Table:
    columns = [Column("label", "Check", opens="sources"), Column("points", "Points", "count")]
    rows = [Row({"check": one.check}, vars(one)) for one in ranking.checks(user, focus)[places]]
    return Table("checks", "Checks", [*columns, _FLAGGED, _WAITING, _RECORDINGS], rows)


TABLES: dict[str, Callable[[Asker, Focus, slice], Table]] = {
    one.__name__: one for one in (collections, recordings, checks)
}
