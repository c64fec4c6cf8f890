"""Getting a process ready to use the home's database."""

import gc
import os

from corpus import home


def set_up_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "tiercel.settings"
    gc.disable()  # importing makes much that lives for ever and little garbage
    django.setup()
    gc.freeze()
    gc.enable()


def open_home() -> None:
    """Create or migrate the database."""
    set_up_django()

    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor
    from filelock import FileLock

    with FileLock(home.subfolder("locks") / "migrate"):
        executor = MigrationExecutor(connection)
        executor.migrate(executor.loader.graph.leaf_nodes())
