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

    from django.apps import apps
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor
    from filelock import FileLock

    with FileLock(home.subfolder("locks") / "migrate"):
        executor = MigrationExecutor(connection)
        if connection.introspection.table_names():
            executor.migrate(executor.loader.graph.leaf_nodes())
            return

        # Replaying the migrations would take most of a second. A test holds the two ways equal.
        with connection.schema_editor() as editor:
            editor.create_model(executor.recorder.Migration)
            for model in apps.get_models():
                editor.create_model(model)
            for app, name in sorted(executor.loader.graph.nodes):
                executor.recorder.record_applied(app, name)
