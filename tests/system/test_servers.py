"""A PostgreSQL server and an environment that Tiercel shares with other programs."""

import secrets
import subprocess
import sys

import psycopg
import pytest

from corpus.pipeline.errors import Refusal
from corpus.removal import scrubbing

BROKER = """
from tiercel.celery import app, prepare_broker
prepare_broker()
print(app.connection_for_read().transport_cls, app.connection_for_write().transport_cls)
print(type(app.backend).__name__)
"""


@pytest.fixture
def urls(postgresql):
    """Of a new database: for the administrator who owns it, and for an ordinary user."""
    url, name = postgresql.new_database(), f"user_{secrets.token_hex(4)}"
    with psycopg.connect(url, autocommit=True) as database:
        database.execute(f"CREATE USER {name} PASSWORD '{postgresql.password}'")
        database.execute(f"GRANT ALL ON SCHEMA public TO {name}")
    return url, url.replace("//tiercel:", f"//{name}:")


@pytest.mark.parametrize("is_elsewhere", [False, True])
def test_erasure_waits_for_another_users_reader_and_another_databases_writer(
    postgresql, urls, is_elsewhere, monkeypatch
):
    monkeypatch.setattr(scrubbing, "_WAIT_SECONDS", 0)
    other = psycopg.connect(postgresql.url() if is_elsewhere else urls[0])
    other.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ

    with other, psycopg.connect(urls[1], autocommit=True) as own:
        other.execute("SELECT pg_current_xact_id()" if is_elsewhere else "SELECT 1")
        with pytest.raises(Refusal, match="keeps deleted text"):
            scrubbing._outlast_older_transactions(own.cursor())

        other.rollback()
        monkeypatch.undo()
        scrubbing._outlast_older_transactions(own.cursor())


def test_a_database_whose_samples_could_not_be_cleared_is_refused(tiercel, urls):
    tiercel.environment["DATABASE_URL"] = urls[1]

    refused = tiercel.run("backup")

    assert refused.returncode == 1
    assert "does not own the database" in refused.stderr


def test_variables_for_another_programs_celery_are_ignored(tiercel, home):
    home.mkdir(exist_ok=True)
    names = ("BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND")
    given = {f"CELERY_{name}": "memory://" for name in names} | {"CELERY_BROKER_URL": " "}

    said = subprocess.check_output(
        [sys.executable, "-c", BROKER], env=tiercel.environment | given, text=True
    )

    assert said.split() == ["sqla", "sqla", "DisabledBackend"]
