"""Release folders outside the home, which a removal never reaches."""

from contextlib import suppress
from pathlib import Path

from corpus.models import Removal
from corpus.pipeline.release import paths


def holding_removed_clips() -> list[Path]:
    """Those that a receipt lists, and that have not been written since."""
    removals = Removal.objects.order_by("made_at").values_list(
        "receipt__release_folders", "made_at"
    )
    latest = {Path(folder): made_at for folders, made_at in removals for folder in folders or ()}

    behind = []
    for folder, made_at in sorted(latest.items()):
        with suppress(OSError):  # it has been taken away
            if (folder / paths.MANIFEST).stat().st_mtime < made_at.timestamp():
                behind.append(folder)
    return behind
