"""Listening tests, in which people with a link rate how natural systems sound."""

from corpus.jobs.kinds import Kind

KINDS: dict[str, Kind] = {}
ERASERS: list[str] = ["experiments.listening.erasing.erase"]
