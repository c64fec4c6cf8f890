"""The parts of the diarization benchmark that need senko, torch or pyannote.metrics.

    python benchmarks/peers/diarization.py senko WAV...      turns and seconds, as JSON
    python benchmarks/peers/diarization.py der < PAIRS.json  each pair's seconds wrong and in all
    python benchmarks/peers/diarization.py campplus OUT.onnx senko's embedding network, for ours

It runs in an environment of its own, and shares no code with Tiercel.
"""

import contextlib
import importlib
import json
import sys
import time
from typing import Any

Turns = list[tuple[float, float, str]]


def run_senko(paths: list[str]) -> list[dict[str, Any]]:
    """Loading and compiling are not timed. senko gives turns both raw and merged."""
    diarizer = importlib.import_module("senko").Diarizer(device="cpu", warmup=False)
    diarizer.diarize(paths[0])

    results = []
    for path in paths:
        started = time.perf_counter()
        found = diarizer.diarize(path) or {}
        result: dict[str, Any] = {"seconds": time.perf_counter() - started}
        for kind in ("raw", "merged"):
            turns = found.get(f"{kind}_segments", [])
            result[kind] = [(float(t["start"]), float(t["end"]), t["speaker"]) for t in turns]
        results.append(result)
    return results


def errors(truth: Turns, found: Turns, seconds: float) -> tuple[float, float]:
    core = importlib.import_module("pyannote.core")
    metric = importlib.import_module("pyannote.metrics.diarization").DiarizationErrorRate(collar=0)

    annotations = core.Annotation(), core.Annotation()
    for annotation, turns in zip(annotations, (truth, found), strict=True):
        for index, (start, end, speaker) in enumerate(turns):
            annotation[core.Segment(start, end), index] = speaker

    parts = metric(*annotations, uem=core.Timeline([core.Segment(0, seconds)]), detailed=True)
    return parts["missed detection"] + parts["false alarm"] + parts["confusion"], parts["total"]


def export_campplus(path: str) -> None:
    torch = importlib.import_module("torch")
    weights = importlib.import_module("senko.config").resolve_model_paths().embeddings_pt_model_path
    network = importlib.import_module("senko.camplusplus").CAMPPlus(feat_dim=80, embedding_size=192)
    network.load_state_dict(torch.load(weights, map_location="cpu", weights_only=True))

    # senko ends the network with a ReLU that its makers' has not. Without it, strangers' voices
    # have a similarity near 0, as they have for WeSpeaker's.
    network.xvector.dense.nonlinear.relu = torch.nn.Identity()

    # The network averages over stretches of 2 s. onnxruntime would count the padding of a
    # shorter one, so the mean is written out. That is exact for samples of up to 2 s.
    for layer in network.modules():
        if hasattr(layer, "seg_pooling"):
            layer.seg_pooling = lambda frames: frames.mean(-1, keepdim=True)

    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, 148, 80),),
        path,
        input_names=["feats"],
        output_names=["embs"],
        dynamic_axes={"feats": {0: "batch", 1: "frames"}, "embs": {0: "batch"}},
        dynamo=False,
    )


def main(task: str, *paths: str) -> None:
    if task == "campplus":
        export_campplus(*paths)
    elif task == "der":
        json.dump([errors(*pair) for pair in json.load(sys.stdin)], sys.stdout)
    else:
        with contextlib.redirect_stdout(sys.stderr):
            results = run_senko(list(paths))
        json.dump(results, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
