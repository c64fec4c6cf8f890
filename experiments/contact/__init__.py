"""Hearing contact languages in segments."""

from corpus.jobs.kinds import Kind

KINDS: dict[str, Kind] = {}
ERASERS: list[str] = []
