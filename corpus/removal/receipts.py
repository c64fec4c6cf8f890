"""What a removal takes, told before it as a preview and after it as a receipt."""

from typing import Any

from msgspec import Struct, structs


class Receipt(Struct, frozen=True, kw_only=True):
    recordings: int
    ms: int
    segments: int
    released_clips: int
    releases: tuple[int, ...]  # the ids of the stored ones that held any of it
    models: tuple[int, ...] = ()  # the ids of the runs whose models it withdraws

    # Out of Tiercel's reach. Paths can name people, so they are for stewards.
    archive_files: tuple[str, ...]
    release_folders: tuple[str, ...]
    outside_backups: tuple[str, ...]
    model_folders: tuple[str, ...] = ()
    has_database_log: bool  # PostgreSQL's write-ahead log, until the server reuses it

    def __add__(self, other: "Receipt") -> "Receipt":
        def both(own: Any, others: Any) -> Any:
            if isinstance(own, tuple):
                return tuple(sorted({*own, *others}))
            return own or others if isinstance(own, bool) else own + others

        theirs = structs.asdict(other)
        return Receipt(
            **{name: both(own, theirs[name]) for name, own in structs.asdict(self).items()}
        )
