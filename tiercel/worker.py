"""One worker process, as a crew starts it: `python -m tiercel.worker NAME PARENT DEVICE QUEUES`.

It waits for a database or a broker that is away. The job rows hold all of its state, so it meets
any other trouble of its own by exiting.
"""

import faulthandler
import gc
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, cast

import psutil

from corpus.pipeline.networks.runtime import Device, choose_device
from corpus.storage import storage_failure
from tiercel.crew import NO_ROOM
from tiercel.outages import persist
from tiercel.startup import set_up_django

if TYPE_CHECKING:
    from corpus.models import Worker

_TICK_SECONDS = 0.25
_TICKS_A_BEAT = 8

logger = logging.getLogger("tiercel.worker")


def main(name: str, parent_pid: int, wanted: Device, queues: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the crew to act on
    faulthandler.enable()  # a decoder's crash leaves its place in the log
    threading.Thread(target=_end_with, args=[psutil.Process(parent_pid)], daemon=True).start()
    set_up_django()

    with _exiting_on_trouble():
        gc.disable()
        from corpus.jobs import sweeper
        from tiercel.celery import prepare_broker

        prepare_broker()
        gc.freeze()
        gc.enable()

        device = choose_device(wanted)
        if sys.stdin.readline():  # the crew's word that the database is migrated
            _work(persist(lambda: sweeper.register(name, device, queues, wanted != "cpu")))


def _work(worker: "Worker") -> None:
    from kombu.exceptions import OperationalError

    from corpus.jobs import queue, sweeper
    from tiercel.celery import app

    is_busy = threading.Event()

    @app.task(name="run_job")
    def run_job(job_id: int) -> None:
        is_busy.set()
        with _exiting_on_trouble():
            persist(lambda: queue.perform(job_id, worker), lambda: queue.hand_back(worker))
            persist(lambda: sweeper.dispatch(send))
        is_busy.clear()

    def send(job_id: int, queue_name: str) -> None:
        with suppress(OperationalError):  # the broker is away, which is as if it lost the message
            run_job.apply_async((job_id,), queue=queue_name)

    def keep_watch() -> None:
        with _exiting_on_trouble():
            while persist(lambda: sweeper.beat(worker)):
                for _ in range(_TICKS_A_BEAT):
                    if not is_busy.is_set():
                        persist(lambda: sweeper.dispatch(send, idle_on=worker.queues))
                    time.sleep(_TICK_SECONDS)
        os._exit(0)

    threading.Thread(target=keep_watch, daemon=True).start()
    app.WorkController(
        pool_cls="solo", concurrency=1, queues=worker.queues, without_heartbeat=True
    ).start()


def _end_with(parent: psutil.Process) -> None:
    with suppress(psutil.Error):
        while parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_TICK_SECONDS)
    os._exit(0)


@contextmanager
def _exiting_on_trouble() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        try:
            logger.exception("A worker has to stop")
        finally:
            os._exit(NO_ROOM if storage_failure(error) else 1)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), cast(Device, sys.argv[3]), sys.argv[4:])
