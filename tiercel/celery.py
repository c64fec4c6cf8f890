"""The Celery app, on a broker that is an SQLite file of its own."""

import sqlite3
from contextlib import closing

from celery import Celery
from filelock import FileLock
from kombu.transport.sqlalchemy import Transport
from sqlalchemy import event
from sqlalchemy.engine import URL, Engine

from corpus import home
from corpus.jobs.kinds import CPU, GPU

_BROKER_FILE = home.folder() / "broker.sqlite3"
_BROKER_URL = URL.create("sqlite", database=str(_BROKER_FILE))

# Without Celery's Django fix-up, which runs system checks at start and reconnects for each task.
app = Celery("tiercel", broker=f"sqla+{_BROKER_URL}", fixups=[])
app.conf.update(
    task_default_queue=CPU,
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    broker_transport_options={"connect_args": {"timeout": 60, "check_same_thread": False}},
)

# Transport options all go to SQLAlchemy, so this one can be set only on the class.
Transport.polling_interval = 0.02


@event.listens_for(Engine, "connect")
def _skip_syncing(connection: sqlite3.Connection, _: object) -> None:
    """A message that a power cut loses is sent again."""
    connection.execute("PRAGMA synchronous=NORMAL")


def prepare_broker() -> None:
    """Create its tables and queues, which workers would otherwise race to do."""
    lock = FileLock(home.subfolder("locks") / "broker")
    with lock, closing(sqlite3.connect(_BROKER_FILE, timeout=60)) as broker:
        broker.execute("PRAGMA journal_mode=WAL")
        with app.connection_for_write() as connection:
            for name in (CPU, GPU):
                app.amqp.queues[name](connection.default_channel).declare()

        # kombu only hides a delivered message.
        broker.execute(
            "CREATE TRIGGER IF NOT EXISTS delete_delivered AFTER UPDATE ON kombu_message "
            "BEGIN DELETE FROM kombu_message WHERE id = NEW.id AND NOT NEW.visible; END"
        )
