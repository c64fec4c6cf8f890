"""Runs ONNX networks, on the processor or a GPU. Nothing else imports onnxruntime."""

import functools
import os
import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from corpus.pipeline.errors import Refusal

if TYPE_CHECKING:
    from corpus.pipeline.audio.samples import Samples

Device = Literal["auto", "cpu", "cuda"]
Work = TypeVar("Work")
Result = TypeVar("Result")

_CUDA, _CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
_CUDA_OPTIONS = {
    "cudnn_conv_algo_search": "HEURISTIC",  # the default times every algorithm for each new shape
    "arena_extend_strategy": "kSameAsRequested",  # the default doubles what it holds
}
_OUT_OF_MEMORY = re.compile(
    "out of memory|failed to allocate|alloc_failed|allocation_failed|bad.alloc|available memory",
    re.IGNORECASE,
)
_TRIAL_NETWORK = Path(__file__).parents[1] / "bundled" / "silero_vad.onnx"


def choose_device(wanted: Device) -> str:
    """Either "cpu" or "cuda". Only "auto" may settle for the processor."""
    if wanted == "cpu":
        return "cpu"

    try:
        _try_gpu()
    except Refusal:
        if wanted == "cuda":
            raise
        return "cpu"
    return "cuda"


@functools.cache
def session(path: Path, device: str = "cpu") -> Any:
    """The network in `path`, loaded once. A call uses one core, and threads may call at once."""
    onnxruntime, options = _onnxruntime(), _options()
    if device == "cpu":
        return onnxruntime.InferenceSession(path.read_bytes(), options, [_CPU])

    if _CUDA not in onnxruntime.get_available_providers():
        raise _no_gpu("the installed onnxruntime has no CUDA support")

    options.use_deterministic_compute = True
    providers = [(_CUDA, _CUDA_OPTIONS), _CPU]
    with redirect_stdout(sys.stderr):  # both calls print their troubles, where results may go
        onnxruntime.preload_dlls()  # finds CUDA and cuDNN where pip put them
        loaded = onnxruntime.InferenceSession(path.read_bytes(), options, providers)

    if _CUDA not in loaded.get_providers():
        raise _no_gpu("onnxruntime could not start CUDA")

    loaded.disable_fallback()  # or one failure would move it to the processor for good, unseen
    return loaded


def operator(network: bytes) -> Any:
    """One of many small networks on the processor, so it keeps no memory between calls."""
    options = _options()
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    return _onnxruntime().InferenceSession(network, options, [_CPU])


@dataclass
class Batched:
    """A network that gives a row of output for each row of input."""

    session: Any
    most_rows: int = 1 << 16  # at one go; lowered for good when memory runs out

    def __call__(self, rows: "Samples") -> "Samples":
        import numpy as np

        name = self.session.get_inputs()[0].name
        outputs, done = [], 0
        while done < len(rows):
            batch = rows[done : done + self.most_rows]
            try:
                outputs.append(self.session.run(None, {name: batch})[0])
                done += len(batch)
            except Exception as error:  # onnxruntime's errors have no closer base
                if not (isinstance(error, MemoryError) or _OUT_OF_MEMORY.search(str(error))):
                    raise
                if len(batch) == 1:
                    raise Refusal(
                        "There is too little memory to run a model. Close other programs, "
                        "or use fewer workers."
                    ) from error
                self.most_rows = len(batch) // 2
        return np.concatenate(outputs)


@functools.cache
def batched(path: Path, device: str = "cpu") -> Batched:
    return Batched(session(path, device))


def fed_ahead(
    run: Callable[[Work], Result], batches: Iterable[Work], device: str, threads: int
) -> Iterator[Result]:
    """`map`, in order. The caller's thread prepares a few batches ahead while others run them."""
    if device == "cpu" and threads == 1:
        yield from map(run, batches)
        return

    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for batch in batches:
            pending.append(pool.submit(run, batch))
            if len(pending) > threads + 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _options() -> Any:
    options = _onnxruntime().SessionOptions()
    options.inter_op_num_threads = options.intra_op_num_threads = 1
    options.log_severity_level = 3  # errors only
    return options


def _try_gpu() -> None:
    """CUDA can be listed, and even load, and still fail when it first meets cuDNN."""
    import numpy as np

    state = np.zeros((1, 1, 128), np.float32)
    inputs = {"input": np.zeros((1, 576), np.float32), "h": state, "c": state}
    try:
        session(_TRIAL_NETWORK, "cuda").run(None, inputs)
    except Refusal:
        raise
    except Exception as error:
        raise _no_gpu(f"a trial run failed ({str(error).strip()})") from error


def _no_gpu(cause: str) -> Refusal:
    return Refusal(
        f"The GPU cannot be used: {cause}. Check that `nvidia-smi` lists it, then run "
        '`pip uninstall onnxruntime` and `pip install "onnxruntime-gpu[cuda,cudnn]"`. '
        "Or choose the device cpu."
    )


@functools.cache
def _onnxruntime() -> Any:
    # The variable stops the uploader, which starts on import. The call is for Windows's tracing.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime
