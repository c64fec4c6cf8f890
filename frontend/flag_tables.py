"""The tables of the page of source quality."""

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

_COLUMNS = {
    "collections": [
        Column("collection", "Collection", opens="sources"),
        *(_FLAGGED, _SIZE, _SHARE, _WAITING, _RECORDINGS),
    ],
    "recordings": [
        Column("recording", "Recording", opens="sources"),
        Column("collection", "Collection", opens="sources", filters={"recording": None}),
        *(_FLAGGED, _SIZE, _SHARE, _WAITING),
    ],
    "checks": [
        Column("label", "Check", opens="sources"),
        Column("points", "Points", "count"),
        *(_FLAGGED, _WAITING, _RECORDINGS),
    ],
}


def table_of(name: str, rows: list[Row]) -> Table:
    return Table(name, name.capitalize(), _COLUMNS[name], rows)


def collections(user: Asker, focus: Focus, places: slice) -> list[Row]:
    ranked = ranking.collections(user, focus)[places]
    return [Row({"collection": one.collection_id}, vars(one)) for one in ranked]


def recordings(user: Asker, focus: Focus, places: slice) -> list[Row]:
    return [
        Row({"collection": one.collection_id, "recording": one.recording_id}, vars(one))
        for one in ranking.recordings(user, focus, places)
    ]


def checks(user: Asker, focus: Focus, places: slice) -> list[Row]:
    return [Row({"check": one.check}, vars(one)) for one in ranking.checks(user, focus)[places]]


ROWS = {one.__name__: one for one in (collections, recordings, checks)}
