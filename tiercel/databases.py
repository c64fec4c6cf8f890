"""Django's settings for a home's own SQLite file, and for a PostgreSQL server."""

from pathlib import Path
from typing import Any

from corpus.pipeline.errors import Refusal

_SESSION = (
    # At a stricter level, a transaction would not see what was written while it waited its turn.
    r"-c default_transaction_isolation=read\ committed",
    "-c jit=off",  # compiling a page's query takes longer than running it
    "-c max_parallel_workers_per_gather=0",  # and so does starting helpers for it
    "-c random_page_cost=1.1 -c work_mem=32MB",  # the defaults are for a spinning disk
    # A computer that vanishes or freezes inside a transaction must not keep the others waiting.
    "-c tcp_keepalives_idle=20 -c tcp_keepalives_interval=5 -c tcp_keepalives_count=4",
    "-c idle_in_transaction_session_timeout=30min",
)


def sqlite(file: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": file,
        "CONN_MAX_AGE": None,  # a new connection has to parse the whole schema
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",  # a deferred writer fails instead of waiting
            "timeout": 120,
            "cached_statements": 512,  # even a tiny build runs 200, and Python keeps 128
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
        },
    }


def postgresql(url: str) -> dict[str, Any]:
    import environ

    if not url.startswith(("postgres://", "postgresql://")):
        raise Refusal("DATABASE_URL must start with postgresql://. Unset it to use SQLite.")
    try:
        given: dict[str, Any] = environ.Env.db_url_config(url)
    except ValueError:
        raise Refusal(
            "DATABASE_URL is not like postgresql://USER:PASSWORD@HOST:PORT/NAME. "
            "Percent-encode any punctuation in its password."
        ) from None

    options = {"connect_timeout": 10} | given.get("OPTIONS", {})
    options["options"] = " ".join([*_SESSION, options.get("options", "")])
    return given | {
        "ENGINE": "tiercel.postgresql",
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": options,
    }
