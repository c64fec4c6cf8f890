"""Read files that are at or past each stated limit, under a cap on memory and CPU time.

    python -m benchmarks.hostile.limits [--only NAME]

It needs Linux. Each case is written and read in a process of its own.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from itertools import repeat
from pathlib import Path

from corpus.pipeline.annotations.model import MAX_ANNOTATIONS, MAX_TIERS
from corpus.pipeline.annotations.read import read_annotations
from corpus.pipeline.errors import BadFile
from corpus.pipeline.metadata.read import is_metadata, read_metadata
from corpus.pipeline.xml_files import MAX_XML_BYTES

CAP_BYTES = 2 * 2**30
CAP_SECONDS = 60

_NEARLY_ALL_MB = MAX_XML_BYTES // 2**20 - 1


def eaf(annotations: int, tiers: int = 1) -> Iterable[str]:
    yield "<ANNOTATION_DOCUMENT><TIME_ORDER>"
    for n in range(annotations + 1):
        yield f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n * 100}"/>'
    yield "</TIME_ORDER><TIER>"
    for n in range(annotations):
        yield (
            f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{n}" TIME_SLOT_REF1="t{n}" '
            f'TIME_SLOT_REF2="t{n + 1}"><ANNOTATION_VALUE>wa</ANNOTATION_VALUE>'
            "</ALIGNABLE_ANNOTATION></ANNOTATION>"
        )
    yield "</TIER>" + "<TIER/>" * (tiers - 1) + "</ANNOTATION_DOCUMENT>"


def orphans() -> Iterable[str]:
    """Each tier has to find its parent among all the others."""
    yield "<ANNOTATION_DOCUMENT>"
    for tier in range(MAX_TIERS):
        yield f'<TIER TIER_ID="{tier}">'
        for n in range(MAX_ANNOTATIONS // MAX_TIERS):
            ids = f'ANNOTATION_ID="{tier}-{n}" ANNOTATION_REF="{tier - 1}-{n}"'
            yield f"<ANNOTATION><REF_ANNOTATION {ids}/></ANNOTATION>"
        yield "</TIER>"
    yield "</ANNOTATION_DOCUMENT>"


def unaligned() -> Iterable[str]:
    """Each tier inherits the times of all its parent's unaligned slots."""
    yield '<ANNOTATION_DOCUMENT><TIME_ORDER><TIME_SLOT TIME_SLOT_ID="0" TIME_VALUE="0"/>'
    yield '</TIME_ORDER><TIER TIER_ID="top">'
    for n in range(MAX_ANNOTATIONS // 2):
        slots = f'TIME_SLOT_REF1="{n}" TIME_SLOT_REF2="{n + 1}"'
        yield f"<ANNOTATION><ALIGNABLE_ANNOTATION {slots}/></ANNOTATION>"
    yield "</TIER>" + '<TIER PARENT_REF="top"/>' * (MAX_TIERS - 1) + "</ANNOTATION_DOCUMENT>"


def filled(root: str, piece: str, megabytes: int) -> Iterable[str]:
    return [f"<{root}>", *repeat(piece * (2**20 // len(piece)), megabytes), f"</{root}>"]


def textgrid(intervals: int) -> Iterable[str]:
    yield f'"ooTextFile" "TextGrid" 0 9 <exists> 1 "IntervalTier" "a" 0 9 {intervals}\n'
    yield from (f'{n} {n + 1} "wa"\n' for n in range(intervals))


CASES: dict[str, Callable[[], Iterable[str]]] = {
    "most-annotations.eaf": lambda: eaf(MAX_ANNOTATIONS),
    "too-many-annotations.eaf": lambda: eaf(MAX_ANNOTATIONS + 1),
    "too-many-tiers.eaf": lambda: eaf(1, MAX_TIERS + 1),
    "too-large.eaf": lambda: filled("ANNOTATION_DOCUMENT", " ", _NEARLY_ALL_MB + 1),
    "too-deep.eaf": lambda: ["<a>" * 10**6, "</a>" * 10**6],
    "tiny-elements.eaf": lambda: filled("ANNOTATION_DOCUMENT", "<a/>", _NEARLY_ALL_MB),
    "tiny-attributes.eaf": lambda: filled("ANNOTATION_DOCUMENT", '<a b="" c="" d=""/>', 60),
    "tiers-without-parents.eaf": orphans,
    "unaligned-slots.eaf": unaligned,
    "most-annotations.TextGrid": lambda: textgrid(MAX_ANNOTATIONS),
    "too-many-annotations.TextGrid": lambda: textgrid(MAX_ANNOTATIONS + 1),
    "unclosed-brackets.TextGrid": lambda: ['"ooTextFile" "TextGrid" ', *repeat("[<" * 2**19, 60)],
    "empty-sessions.imdi": lambda: filled("METATRANSCRIPT", "<Session/>", 2),
    "too-many-sessions.imdi": lambda: filled("METATRANSCRIPT", "<Session/>", 15),
    "many-rows.csv": lambda: ["file,access\n", *(f"{n}.wav,open\n" for n in range(100_000))],
}


def attempt(name: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        with path.open("w") as file:
            file.writelines(CASES[name]())

        started = time.process_time()
        resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (round(started) + CAP_SECONDS,) * 2)
        try:
            read_metadata(path, name) if is_metadata(name) else read_annotations(path)
            outcome = "Read."
        except BadFile as error:
            outcome = str(error)[:90]

        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        size_mb, seconds = path.stat().st_size / 2**20, time.process_time() - started
        print(f"{name}: {size_mb:.0f} MB, {seconds:.1f} s, {peak_mb} MB of memory. {outcome}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=CASES)
    if only := parser.parse_args().only:
        return attempt(only)

    failed = []
    for name in CASES:
        if subprocess.run(
            [sys.executable, "-m", "benchmarks.hostile.limits", "--only", name]
        ).returncode:
            failed.append(name)
    sys.exit(f"Over the cap: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
