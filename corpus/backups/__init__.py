"""Backups of a home: one zip file that either database can write, and either can read."""

from corpus.backups.making import make_backup, renew_those_in_home
from corpus.backups.places import elsewhere
from corpus.backups.restoring import restore

__all__ = ["elsewhere", "make_backup", "renew_those_in_home", "restore"]
