"""What a first build leaves in the database and on the disk, kept so that it can be copied."""

import json
import os
import shutil

from django.apps import apps
from django.db import connection

from corpus.models import Event, User, Worker

_DJANGOS_OWN = ("auth", "contenttypes", "sessions")
_MAY_COME_FIRST = (Event, User, Worker)


class SavedBuild:
    """Runs `build`. Its archive, home and release are under `folder`, and are copied to `store`."""

    def __init__(self, build, folder, store):
        earlier_events = Event.objects.count()
        build()

        self.events = list(Event.objects.order_by("pk").values()[earlier_events:])
        self.folder, self.store, self.tables = folder, store, stored_rows()
        _copy_files(folder, store)

    def copy_to(self, folder):
        _copy_files(self.store, folder)
        Event.objects.bulk_create(Event(**event | {"id": None}) for event in self.events)
        with connection.cursor() as cursor:
            for table, rows in self.tables.items():
                moved = [[self._moved(value, folder) for value in row] for row in rows]
                slots = ", ".join(["%s"] * len(rows[0]))
                cursor.executemany(f"INSERT INTO {table} VALUES ({slots})", moved)

    def _moved(self, value, folder):
        if not isinstance(value, str):
            return value

        old, new = str(self.folder), str(folder)
        return value.replace(old, new).replace(json.dumps(old)[1:-1], json.dumps(new)[1:-1])


def stored_rows():
    """By table, in those that are empty before a first build."""
    tables = {}
    with connection.cursor() as cursor:
        for model in apps.get_models(include_auto_created=True):
            if model._meta.app_label not in _DJANGOS_OWN and model not in _MAY_COME_FIRST:
                cursor.execute(f"SELECT * FROM {model._meta.db_table}")
                tables[model._meta.db_table] = cursor.fetchall()
    return {table: rows for table, rows in tables.items() if rows}


def _copy_files(source, target):
    """With their times, which a later build compares, and the links from a release to its home."""
    copies = {}

    def copy(original, new):
        status = os.lstat(original)
        if status.st_ino in copies:
            os.link(copies[status.st_ino], new)
        else:
            copies[status.st_ino] = shutil.copy2(original, new)

    locks = shutil.ignore_patterns("locks")
    shutil.copytree(source, target, ignore=locks, copy_function=copy, dirs_exist_ok=True)
