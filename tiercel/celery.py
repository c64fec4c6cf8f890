"""The Celery app. Its broker is Redis, or else an SQLite file of its own."""

import os
import sqlite3
from contextlib import closing

from celery import Celery

from corpus import home
from corpus.jobs.kinds import CPU, GPU
from tiercel import environment

_BROKER_FILE = home.folder() / "broker.sqlite3"
_PATIENCE_SECONDS = 10  # with a Redis that has gone silent

# Celery puts these before its configuration, and they can only be meant for another program.
for _name in ("BROKER_READ_URL", "BROKER_WRITE_URL", "LOADER", "RESULT_BACKEND", "CONFIG_MODULE"):
    os.environ.pop(f"CELERY_{_name}", None)

# Without Celery's Django fix-up, which runs system checks at start and reconnects for each task.
app = Celery("tiercel", fixups=[])
app.conf.update(
    task_default_queue=CPU,
    task_ignore_result=True,
    task_publish_retry=False,  # an idle worker sends a lost message again
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)


def prepare_broker() -> None:
    url = environment.broker_url()
    os.environ["CELERY_BROKER_URL"] = url  # Celery reads it too, and would keep any spaces
    if url:
        if url.startswith("rediss://"):  # kombu would trust any certificate
            app.conf.broker_use_ssl = {"ssl_cert_reqs": "required"}
        app.conf.broker_transport_options = {
            "socket_timeout": _PATIENCE_SECONDS,
            "socket_connect_timeout": _PATIENCE_SECONDS,
            "socket_keepalive": True,
            "max_retries": 0,
        }
    else:
        _use_sqlite()
        _create_queues()


def _use_sqlite() -> None:
    from kombu.transport.sqlalchemy import Transport
    from sqlalchemy import event
    from sqlalchemy.engine import URL, Engine

    app.conf.update(broker_url=f"sqla+{URL.create('sqlite', database=str(_BROKER_FILE))}")
    app.conf.broker_transport_options = {
        "connect_args": {"timeout": 60, "check_same_thread": False}
    }

    # Transport options all go to SQLAlchemy, so this one can be set only on the class.
    Transport.polling_interval = 0.02

    @event.listens_for(Engine, "connect")
    def skip_syncing(connection: sqlite3.Connection, _: object) -> None:
        """A message that a power cut loses is sent again."""
        connection.execute("PRAGMA synchronous=NORMAL")


def _create_queues() -> None:
    """And their tables, which workers would otherwise race to do."""
    with home.lock("broker"), closing(sqlite3.connect(_BROKER_FILE, timeout=60)) as broker:
        broker.execute("PRAGMA journal_mode=WAL")
        with app.connection_for_write() as connection:
            for name in (CPU, GPU):
                app.amqp.queues[name](connection.default_channel).declare()

        # kombu only hides a delivered message.
        broker.execute(
            "CREATE TRIGGER IF NOT EXISTS delete_delivered AFTER UPDATE ON kombu_message "
            "BEGIN DELETE FROM kombu_message WHERE id = NEW.id AND NOT NEW.visible; END"
        )
