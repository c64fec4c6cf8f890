"""A stint in one process for each GPU, started from a worker and ending with it."""

import multiprocessing
import os
import sys
import tempfile
import threading
from datetime import timedelta
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

import torch

from corpus.pipeline.errors import BadFile, Refusal
from experiments.networks.training.progress import Progress, Watch
from experiments.networks.training.stint import Order, Stint

_PATIENCE = timedelta(hours=1)  # for which the others wait while one loads or saves a large model
_PASSED_ON = (Refusal, BadFile, torch.OutOfMemoryError)


def run_in_processes(order: Order, watch: Watch, count: int, threads: int) -> Progress:
    context = multiprocessing.get_context("spawn")  # CUDA cannot start in a forked child
    with tempfile.TemporaryDirectory() as meeting:
        children, lines = [], []
        try:
            for rank in range(count):
                line, far_end = context.Pipe()
                place = (rank, count, max(threads // count, 1), Path(meeting) / "ranks")
                child = context.Process(target=_take_part, args=(order, far_end, *place))
                child.start()
                far_end.close()
                children.append(child)
                lines.append(line)
            return _relay(lines, watch)
        finally:
            for child in children:
                child.kill()
                child.join()


def _relay(lines: list[Any], watch: Watch) -> Progress:
    """The children live until they are killed, so a line that closes is a crash."""
    while True:
        ready: list[Any] = wait(lines)
        for line in ready:
            try:
                subject, content = line.recv()
            except EOFError:
                raise RuntimeError("A training process died. The log has the cause.") from None

            if subject == "error":
                raise content
            progress: Progress = content
            if subject == "end":
                return progress
            line.send(watch(progress))


def _take_part(order: Order, line: Any, rank: int, count: int, threads: int, meeting: Path) -> None:
    parent = threading.Thread(target=_end_with_parent, daemon=True)
    parent.start()

    def ask(progress: Progress) -> bool:
        line.send(("step", progress))
        return bool(line.recv())

    _join(order.device, rank, count, meeting)
    torch.set_num_threads(threads)
    try:
        progress = Stint(order).run(ask)
    except _PASSED_ON as error:
        line.send(("error", error))
    else:
        if rank == 0:
            line.send(("end", progress))
    parent.join()


def _join(device: str, rank: int, count: int, meeting: Path) -> None:
    """They meet through a file, so no port has to be agreed."""
    place = {"RANK": rank, "LOCAL_RANK": rank, "WORLD_SIZE": count, "LOCAL_WORLD_SIZE": count}
    os.environ.update({name: str(value) for name, value in place.items()})
    os.environ["MASTER_ADDR"] = "127.0.0.1"  # accelerate asks for it, though nothing uses it
    if loopback := {"linux": "lo", "darwin": "lo0"}.get(sys.platform):
        os.environ["GLOO_SOCKET_IFNAME"] = os.environ["NCCL_SOCKET_IFNAME"] = loopback

    if device == "cuda":
        torch.cuda.set_device(rank)
    has_nccl = device == "cuda" and torch.distributed.is_nccl_available()
    torch.distributed.init_process_group(
        "nccl" if has_nccl else "gloo", meeting.as_uri(), _PATIENCE, count, rank
    )


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)
