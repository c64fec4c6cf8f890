"""Where torch runs."""

from collections.abc import Iterator
from contextlib import contextmanager

import psutil
import torch

from corpus.pipeline.errors import Refusal


def torch_device(wanted: str) -> str:
    """Either "cpu" or "cuda". Only "auto" may settle for the processor."""
    if wanted != "cpu" and torch.cuda.is_available():
        return "cuda"
    if wanted == "cuda":
        raise Refusal("torch finds no GPU. Install its CUDA build, or use the processor.")
    return "cpu"


def cores() -> int:
    """Physical ones that this process may use: a core's second thread only slows torch down."""
    process = psutil.Process()
    physical = psutil.cpu_count(logical=False) or 1
    return (
        min(physical, len(process.cpu_affinity())) if hasattr(process, "cpu_affinity") else physical
    )


@contextmanager
def threads_set(count: int) -> Iterator[None]:
    """A worker has one thread for its other jobs."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
