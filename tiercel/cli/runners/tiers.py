"""`tiercel tiers`: each tier's score, decision and reasons, with no database."""

import csv
import json
import posixpath
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from corpus import home
from corpus.pipeline.annotations.read import SUFFIXES, read_annotations
from corpus.pipeline.errors import BadFile
from corpus.pipeline.files import FileKind, unreadable, walk
from corpus.pipeline.pairing.places import place_of
from corpus.pipeline.spreadsheets import as_text
from corpus.pipeline.tiers.choice import TierVerdict, judge_collection
from corpus.pipeline.tiers.profile import TierProfile, profile_tiers
from tiercel.cli.terminal import say

COLUMNS = ("file", "tier", "speaker", "score", "decision", "reasons")


def run_tiers(paths: Sequence[Path], style: str) -> bool:
    """False if there was nothing to score, or a file that was named itself could not be read."""
    settings = home.settings()
    collections: dict[tuple[Path, str], dict[str, Sequence[TierProfile]]] = defaultdict(dict)
    is_success = True

    for path in paths:
        for file, collection, fault in _annotation_files(path):
            try:
                if not fault:
                    collections[collection][str(file)] = profile_tiers(read_annotations(file))
            except BadFile as error:
                fault = str(error)
            except OSError as error:
                fault = unreadable(error)

            if fault:
                say(f"{file}: {fault}", err=True)
                is_success &= file != path

    verdicts: dict[str, tuple[TierVerdict, ...]] = {}
    for (_, name), files in collections.items():
        verdicts |= judge_collection(files, settings.tiers_of(name))
    if not verdicts and is_success:
        say("No ELAN file or TextGrid could be read there.", err=True)

    {"table": _print_table, "csv": _print_csv, "json": _print_json}[style](verdicts)
    return is_success and bool(verdicts)


def _annotation_files(path: Path) -> Iterator[tuple[Path, tuple[Path, str], str]]:
    """Each with its collection, since a tier is judged beside the others there, and its fault."""
    place = path.resolve()
    if not path.is_dir():
        yield path, (place.parent, place.parent.name), ""
        return

    for found in sorted(walk(place, only=tuple(SUFFIXES)), key=lambda found: found.path):
        if found.kind in (FileKind.ANNOTATION, FileKind.FOLDER):
            collection = (place, place_of(posixpath.dirname(found.path)).collection or place.name)
            yield path / found.path, collection, found.fault


def _rows(verdicts: dict[str, tuple[TierVerdict, ...]]) -> Iterator[list[object]]:
    for file, tiers in verdicts.items():
        for tier in tiers:
            yield [file, tier.name, tier.speaker, tier.score, tier.decision, _reasons(tier)]


def _reasons(tier: TierVerdict) -> list[str]:
    return [f"{reason.text} ({reason.points:+})" for reason in tier.reasons]


def _print_json(verdicts: dict[str, tuple[TierVerdict, ...]]) -> None:
    rows = [dict(zip(COLUMNS, row, strict=True)) for row in _rows(verdicts)]
    print(json.dumps(rows, ensure_ascii=False, indent=2))


def _print_csv(verdicts: dict[str, tuple[TierVerdict, ...]]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(COLUMNS)
    for row in _rows(verdicts):
        cells = ("; ".join(cell) if isinstance(cell, list) else cell for cell in row)
        writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in cells)


def _print_table(verdicts: dict[str, tuple[TierVerdict, ...]]) -> None:
    for file, tiers in verdicts.items():
        say(file, bold=True)
        for tier in sorted(tiers, key=lambda tier: -tier.score):
            speaker = f"  (speaker {tier.speaker})" if tier.speaker else ""
            line = f"  {tier.decision:<6} {tier.score:>4}  {tier.name}{speaker}"
            say(line, bold=tier.decision != "reject")
            for reason in tier.reasons:
                say(f"{'':15}{reason.points:+4}  {reason.text}")
        say()
