"""One worker process, as a crew starts it: `python -m tiercel.worker NAME PARENT_PID DEVICE`.

The job rows hold all of its state, so it meets any trouble of its own by exiting.
"""

import gc
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from corpus.jobs.kinds import CPU, GPU
from corpus.pipeline.networks.runtime import Device, choose_device
from corpus.storage import storage_failure
from tiercel.crew import NO_ROOM
from tiercel.startup import set_up_django

_TICK_SECONDS = 0.25
_TICKS_A_BEAT = 8


def main(name: str, parent_pid: int, wanted: Device) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the crew to act on
    set_up_django()

    gc.disable()
    from corpus.jobs import queue, sweeper
    from tiercel.celery import app, prepare_broker

    gc.freeze()
    gc.enable()

    @contextmanager
    def exiting_on_trouble() -> Iterator[None]:
        try:
            yield
        except Exception as error:
            try:
                traceback.print_exc()
            finally:
                os._exit(NO_ROOM if storage_failure(error) else 1)

    @app.task(name="run_job")
    def run_job(job_id: int) -> None:
        with exiting_on_trouble():
            queue.perform(job_id, worker)
            sweeper.dispatch(send)

    def send(job_id: int, queue_name: str) -> None:
        run_job.apply_async((job_id,), queue=queue_name)

    def keep_watch() -> None:
        with exiting_on_trouble():
            while sweeper.beat(worker):
                for _ in range(_TICKS_A_BEAT):
                    if not sweeper.is_alive(parent_pid):
                        os._exit(0)
                    sweeper.dispatch(send)
                    time.sleep(_TICK_SECONDS)
        os._exit(0)

    with exiting_on_trouble():
        device = choose_device(wanted)
        prepare_broker()
        if not sys.stdin.readline():  # the crew's word that the database is migrated
            return

        worker = sweeper.register(name, device)
        threading.Thread(target=keep_watch, daemon=True).start()
        queues = [GPU, CPU] if device == "cuda" else [CPU]
        app.WorkController(
            pool_cls="solo", concurrency=1, queues=queues, without_heartbeat=True
        ).start()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), cast(Device, sys.argv[3]))
