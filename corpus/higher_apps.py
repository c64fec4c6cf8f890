"""What higher apps tell the core of their own stores, besides their jobs and erasers.

Functions go by name, so that a process loads only what it runs.
"""

# (Extent) -> the runs whose models learnt from it, by id, each with the folders it was copied to
MODEL_FINDERS: list[str] = []

# () -> None, to erase again what the restored rows have brought back
AFTER_A_RESTORE: list[str] = []

# By a marker of corpus.removal.unfinished: () -> None, to finish that work when the home is opened
FINISHERS: dict[str, str] = {}

# For `tiercel check`: a title, a function that yields faults, and whether it is slow.
CHECKS: list[tuple[str, str, bool]] = []
