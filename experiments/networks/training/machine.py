"""Where torch runs."""

import os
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


def half_precision() -> torch.dtype:
    """For a GPU. What was learned with bfloat16's range may overflow in float16."""
    has_range = torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if has_range else torch.float16


def thread_count(wanted: int | None) -> int:
    return min(wanted, os.cpu_count() or 1) if wanted else _cores()


def _cores() -> int:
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
