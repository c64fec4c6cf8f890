"""The web server's threads."""

import threading
from typing import Any

from waitress.task import ThreadedTaskDispatcher


class ThreadsAsNeeded(ThreadedTaskDispatcher):
    """waitress gives its threads turns, and each has a database connection that starts cold."""

    def __init__(self, most: int) -> None:
        super().__init__()
        self._most, self._growing = most, threading.Lock()

    def add_task(self, task: Any) -> None:
        with self._growing:
            started = len(self.threads)
            if started < self._most and started - self.active_count <= len(self.queue):
                self.set_thread_count(started + 1)
            super().add_task(task)
