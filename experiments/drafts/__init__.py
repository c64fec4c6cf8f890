"""Machine transcriptions of unlabelled segments."""

from corpus.jobs.kinds import Kind

KINDS: dict[str, Kind] = {}
ERASERS: list[str] = []
