"""Which version of the tables a database has, and bringing it up to this one."""

from collections.abc import Iterable

from django.apps import apps
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

Migration = tuple[str, str]  # its app and its name


def applied(database: BaseDatabaseWrapper) -> set[Migration]:
    return set(MigrationRecorder(database).applied_migrations())


def known() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def models_after(migrations: Iterable[Migration]) -> list[type[Model]]:
    """One for each table, as it was when just these migrations had run."""
    loader, registry = MigrationLoader(None), apps
    if set(migrations) != set(loader.graph.nodes):
        registry = loader.project_state(sorted(migrations)).apps

    models = registry.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def create(database: BaseDatabaseWrapper) -> None:
    """Replaying the migrations would take most of a second. A test holds the two ways equal."""
    recorder = MigrationRecorder(database)
    with database.schema_editor() as editor:
        editor.create_model(recorder.Migration)
        for model in apps.get_models():
            editor.create_model(model)
        for app, name in sorted(known()):
            recorder.record_applied(app, name)


def migrate(database: BaseDatabaseWrapper, to: Iterable[Migration] = ()) -> None:
    """Run the migrations named, or else all that remain."""
    executor, wanted = MigrationExecutor(database), set(to)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [step for step in whole if not wanted or (step[0].app_label, step[0].name) in wanted]
    executor.migrate([], plan=plan)
