import errno
import hashlib
import io
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from corpus.pipeline.errors import CannotWrite, Refusal
from corpus.pipeline.networks import runtime
from corpus.pipeline.networks.runtime import Batched, choose_device, fed_ahead
from corpus.pipeline.networks.store import MissingNetwork, Network, fetch, locate

WEIGHTS = bytes(range(256)) * 1000
NETWORK = Network(
    name="tiny",
    purpose="serves a test",
    repository="makers/tiny",
    file="onnx/model.onnx",
    sha256=hashlib.sha256(WEIGHTS).hexdigest(),
    size=len(WEIGHTS),
    licence="MIT",
)


class Answer(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(self.server.status)
        self.send_header("Content-Length", len(WEIGHTS))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Answer) as server:
        server.asked, server.status, server.body = [], 200, WEIGHTS
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield server
        server.shutdown()


def test_a_network_is_downloaded_once_however_many_ask(hub, tmp_path):
    told = []
    with ThreadPoolExecutor(4) as pool:
        asks = [pool.submit(fetch, NETWORK, tmp_path, lambda *n: told.append(n)) for _ in range(4)]

    assert [ask.result().read_bytes() for ask in asks] == [WEIGHTS] * 4
    assert hub.asked == ["/makers/tiny/resolve/main/onnx/model.onnx"]
    assert told[-1] == (256_000, 256_000)


def test_a_file_put_in_the_folder_is_found_under_any_name(hub, tmp_path):
    (tmp_path / "model (1).onnx").write_bytes(WEIGHTS)

    assert fetch(NETWORK, tmp_path) == tmp_path / "model (1).onnx"
    assert hub.asked == []


def test_a_damaged_file_is_replaced(hub, tmp_path):
    (tmp_path / "tiny.onnx").write_bytes(WEIGHTS[::-1])

    assert locate(NETWORK, tmp_path) is None
    assert fetch(NETWORK, tmp_path).read_bytes() == WEIGHTS


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [(403, b"", "answered 403"), (200, WEIGHTS[::-1], "checksum"), (200, b"cut", "connection")],
    ids=["refused", "another file", "cut off"],
)
def test_a_failed_download_gives_cause_and_fix_and_leaves_nothing(
    hub, tmp_path, status, body, cause
):
    hub.status, hub.body = status, body
    with pytest.raises(MissingNetwork, match=f"{cause}.*`tiercel models`") as raised:
        fetch(NETWORK, tmp_path)

    assert str(tmp_path) in str(raised.value)
    assert {path.suffix for path in tmp_path.iterdir()} <= {".lock"}


def test_offline_mode_asks_nothing(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(MissingNetwork, match="HF_HUB_OFFLINE"):
        fetch(NETWORK, tmp_path)
    assert hub.asked == []


def test_a_full_disk_is_not_blamed_on_the_hub(hub, tmp_path, monkeypatch):
    class Full(io.BytesIO):
        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "open", lambda *_, **__: Full())
    with pytest.raises(CannotWrite, match="No space left"):
        fetch(NETWORK, tmp_path)


class Doubling:
    """A session with room for only so many rows."""

    def __init__(self, room, error="Failed to allocate memory for requested buffer of size 9"):
        self.room, self.error, self.sizes = room, error, []

    def get_inputs(self):
        return [SimpleNamespace(name="rows")]

    def run(self, _, inputs):
        self.sizes.append(len(inputs["rows"]))
        if self.sizes[-1] > self.room:
            raise RuntimeError(self.error)
        return [2 * inputs["rows"]]


def test_batches_are_halved_when_memory_runs_out_and_stay_so():
    network = Batched(Doubling(room=3))

    assert network(np.arange(8)).tolist() == [0, 2, 4, 6, 8, 10, 12, 14]
    assert network(np.arange(3)).tolist() == [0, 2, 4]
    assert network.session.sizes == [8, 4, 2, 2, 2, 2, 2, 1]


def test_no_room_for_one_row_is_a_refusal():
    with pytest.raises(Refusal, match="too little memory"):
        Batched(Doubling(room=0))(np.arange(4))


def test_other_failures_are_not_retried():
    network = Batched(Doubling(room=0, error="Invalid rank"))
    with pytest.raises(RuntimeError, match="Invalid rank"):
        network(np.arange(4))
    assert network.session.sizes == [4]


def test_a_gpu_is_fed_a_few_batches_ahead_and_results_keep_their_order():
    batches = iter(range(100))
    results = fed_ahead(str, batches, "cuda", 1)

    assert next(results) == "0"
    assert next(batches) == 3
    assert list(results) == ["1", "2", *map(str, range(4, 100))]


@pytest.fixture
def gpu(monkeypatch):
    """Puts a stand-in for onnxruntime in place, which lists CUDA, loads it, or runs on it."""

    def install(stage):
        def providers(cuda):
            return ["CUDAExecutionProvider"] * cuda + ["CPUExecutionProvider"]

        def run(*_):
            if stage != "runs":
                raise RuntimeError("CUDNN failure 1")

        loaded = SimpleNamespace(
            get_providers=lambda: providers(stage != "lists"), disable_fallback=list, run=run
        )
        library = SimpleNamespace(
            SessionOptions=SimpleNamespace,
            get_available_providers=lambda: providers(stage != "absent"),
            preload_dlls=lambda: print("Failed to load a library"),
            InferenceSession=lambda *_: loaded,
        )
        monkeypatch.setattr(runtime, "_onnxruntime", lambda: library)

    runtime.session.cache_clear()
    yield install
    runtime.session.cache_clear()


@pytest.mark.parametrize(
    ("stage", "cause"),
    [("absent", "no CUDA support"), ("lists", "could not start"), ("loads", "CUDNN failure")],
)
def test_a_gpu_that_cannot_be_used_is_refused_with_the_fix(gpu, capsys, stage, cause):
    gpu(stage)
    with pytest.raises(Refusal, match=f"{cause}.*onnxruntime-gpu"):
        choose_device("cuda")

    assert choose_device("auto") == "cpu"
    assert capsys.readouterr().out == ""


def test_a_working_gpu_is_used_unless_the_processor_is_asked_for(gpu):
    gpu("runs")
    assert [choose_device(wanted) for wanted in ("auto", "cuda", "cpu")] == ["cuda", "cuda", "cpu"]
