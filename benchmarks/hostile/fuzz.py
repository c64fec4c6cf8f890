"""Fuzz the readers with atheris. Anything but a result or a clear refusal is a finding.

    python -m benchmarks.hostile.fuzz FOLDER [--seconds 25] [--reader NAME]

Each reader gets that much CPU time. FOLDER keeps the inputs, and one file for each kind of finding.
"""

import argparse
import copy
import os
import random
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path

import atheris  # type: ignore[import-untyped, import-not-found, unused-ignore]
from lxml import etree

SUFFIXES = {
    "eaf": ".eaf",
    "textgrid": ".TextGrid",
    "wav": ".wav",
    "containers": ".mp4",
    "sheet": ".csv",
    "imdi": ".imdi",
    "cmdi": ".cmdi",
    "lameta": ".session",
    "opex": ".opex",
    "removals": ".txt",
}
_XML = ("eaf", "imdi", "cmdi", "lameta", "opex")
_VALUES = [
    "",
    " ",
    "-1",
    "0",
    "1e400",
    "nan",
    "9" * 5000,
    "²",
    "٣",
    "..",
    "/",
    "//[",
    "%",
    "a" * 300,
]


def reader(name: str) -> Callable[[Path], object]:
    with atheris.instrument_imports(include=["corpus"]):
        from corpus.pipeline.annotations.blanking import blanked
        from corpus.pipeline.annotations.read import read_annotations
        from corpus.pipeline.audio.truncation import refuse_if_truncated
        from corpus.pipeline.audio.wav import wav_track
        from corpus.pipeline.metadata.placing import Placement
        from corpus.pipeline.metadata.read import read_metadata
        from corpus.pipeline.metadata.readers import cmdi, imdi, lameta, opex, sheet  # noqa: F401
        from corpus.pipeline.outline import outline
        from corpus.pipeline.release.removal_list import read_list
        from corpus.pipeline.spans import Span

    def annotations(path: Path) -> None:
        outline(read_annotations(path))
        path.write_bytes(blanked(path, [Span(1000, 3000)]))
        read_annotations(path)

    def sound(path: Path) -> None:
        with path.open("rb") as file:
            refuse_if_truncated(file)
            if (track := wav_track(file)) and track.frames:
                track.read(track.frames - 1, 1, None)

    def metadata(path: Path) -> None:
        Placement(read_metadata(path, f"s1/{path.name}"), ["s1/a.wav", "s1/ka01.ogg"], [])

    others = {"eaf": annotations, "textgrid": annotations, "wav": sound, "containers": sound}
    return read_list if name == "removals" else others.get(name, metadata)


def mutate_tree(data: bytes, most_bytes: int, seed: int) -> bytes:
    """Changed bytes are seldom well-formed XML, and would test only the XML parser."""
    chance = random.Random(seed)
    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
        elements = list(root.iter(etree.Element))
        one, other = chance.choice(elements), chance.choice(elements)
        said = [*other.values(), other.text or ""]
        changed = atheris.Mutate(chance.choice(said).encode(), 80).decode(errors="ignore")
        value = chance.choice([chance.choice(said), chance.choice(_VALUES), changed])

        match chance.randrange(7):
            case 0 | 1 if one.keys() or other.keys():
                one.set(chance.choice([*one.keys(), *other.keys()]), value)
            case 2 if one.keys():
                del one.attrib[chance.choice(one.keys())]
            case 3 if (parent := one.getparent()) is not None:
                parent.remove(one)
            case 4:
                one.append(copy.deepcopy(other))
            case 5:
                one.tag = other.tag
            case _:
                one.text = value
        return etree.tostring(root)[:most_bytes]
    except (etree.XMLSyntaxError, ValueError):
        return bytes(atheris.Mutate(data, most_bytes))


def fuzz(name: str, folder: Path, seconds: float) -> None:
    read = reader(name)
    from benchmarks.hostile.seeds import seeds
    from corpus.pipeline.errors import BadFile, Refusal

    inputs, path = folder / name, folder / f"{name}{SUFFIXES[name]}"
    inputs.mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(seeds(SUFFIXES[name], folder)):
        (inputs / f"seed-{number}").write_bytes(data)

    counts = {"runs": 0, "read": 0}
    findings: set[str] = set()
    ends_at = time.process_time() + seconds

    def attempt(data: bytes) -> None:
        if time.process_time() > ends_at:
            print(name, counts["runs"], counts["read"], len(findings), *findings, flush=True)
            os._exit(bool(findings))

        counts["runs"] += 1
        path.write_bytes(data)
        try:
            read(path)
            counts["read"] += 1
        except (BadFile, Refusal):
            pass
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if "corpus" in Path(frame.filename).parts][-1]
            finding = f"{type(error).__name__}-{Path(own.filename).stem}-{own.lineno}"
            findings.add(finding)
            (folder / f"{finding}{path.suffix}").write_bytes(data)

    options = ["-seed=1", "-timeout=20", "-rss_limit_mb=1024", "-max_len=32000", "-len_control=0"]
    arguments = [sys.argv[0], str(inputs), f"-artifact_prefix={folder / name}-", *options]
    atheris.Setup(arguments, attempt, **({"custom_mutator": mutate_tree} if name in _XML else {}))
    atheris.Fuzz()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=25)
    parser.add_argument("--reader", choices=SUFFIXES)
    options = parser.parse_args()
    if options.reader:
        return fuzz(options.reader, options.folder, options.seconds)

    print("reader, executions, of them accepted, kinds of finding", flush=True)
    has_failed = False
    for name in SUFFIXES:
        command = [sys.executable, "-m", "benchmarks.hostile.fuzz", *sys.argv[1:], "--reader", name]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        print(done.stdout.strip() or f"{name} died: {done.stderr[-1500:]}", flush=True)
        has_failed |= bool(done.returncode)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
