"""Training recognisers on a release, and scoring them."""

from corpus.jobs.kinds import Kind

KINDS: dict[str, Kind] = {}
ERASERS: list[str] = []
