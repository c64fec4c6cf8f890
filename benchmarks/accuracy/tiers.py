"""Measure the choice of tiers against labels, and its speed beside pympi.

    python benchmarks/accuracy/tiers.py DATA_FOLDER

DATA_FOLDER holds a folder of annotation files for each project, and `labels.csv` with the columns
`source,file,tier,label`. Each project is judged as one collection. The label `transcription` marks
the tiers to accept, and tiers labelled `unsure` are left out of every count.
"""

import argparse
import csv
import dataclasses
import gc
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from statistics import median_low

import pympi
from msgspec.structs import replace

from corpus.pipeline.annotations.read import SUFFIXES, read_annotations
from corpus.pipeline.discovery import declared
from corpus.pipeline.proportions import wilson
from corpus.pipeline.text import nfc
from corpus.pipeline.tiers.candidates import candidates
from corpus.pipeline.tiers.choice import judge_collection
from corpus.pipeline.tiers.names import read_name
from corpus.pipeline.tiers.profile import TierProfile, profile_tiers
from corpus.pipeline.tiers.rules import Rule, by_name
from corpus.pipeline.tiers.scoring import RULES
from corpus.pipeline.tiers.settings import TierSettings
from corpus.pipeline.tiers.wording import Wording

Files = Mapping[str, tuple[TierProfile, ...]]
Decisions = dict[tuple[str, str], str]  # by file and tier

NAME_RULES = list(declared(Rule, [by_name]))
DEFAULTS = TierSettings()
THRESHOLDS = [(accept, review) for accept in range(60, 95, 5) for review in range(30, accept, 5)]

HELD_OUT = """\
"One source out" judges each source without the name words and the rules that only it brings into
play, and with thresholds fitted to the other sources. The rules' conditions and points are not
refitted, so for a source that their author had seen it is a test of robustness, not a blind one."""


@dataclasses.dataclass(frozen=True)
class Source:
    name: str
    files: Files
    labels: dict[tuple[str, str], str]


@dataclasses.dataclass(frozen=True)
class Outcome:
    source: str
    file: str
    tier: str
    label: str
    decision: str


def load(folder: Path) -> list[Source]:
    with (folder / "labels.csv").open(encoding="utf-8-sig", newline="") as sheet:
        rows = list(csv.DictReader(sheet))

    sources = []
    for name in sorted({row["source"] for row in rows}):
        labels = {
            (nfc(row["file"]), nfc(row["tier"]).strip()): row["label"]
            for row in rows
            if row["source"] == name and row["label"] != "unsure"
        }
        sources.append(Source(name, profile_folder(folder / name), labels))
    return sources


def profile_folder(folder: Path, suffixes: Iterable[str] = SUFFIXES) -> Files:
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in suffixes)
    return {nfc(path.name): profile_tiers(read_annotations(path)) for path in paths}


def by_all_evidence(files: Files, settings: TierSettings) -> Decisions:
    verdicts = judge_collection(files, settings)
    return {(file, each.name): each.decision for file in verdicts for each in verdicts[file]}


def by_names(files: Files, settings: TierSettings) -> Decisions:
    """The same name rules and bands, blind to what the tiers hold."""
    decisions = {}
    for file, profiles in files.items():
        blind = [dataclasses.replace(profile, wording=Wording()) for profile in profiles]
        for tier in candidates(blind, settings.ignored_words):
            score = 50 + sum(rule.points for rule in NAME_RULES if rule(tier))
            band = (score >= settings.accept_from) + (score >= settings.review_from)
            decisions[file, tier.profile.name] = ("reject", "review", "accept")[band]
    return decisions


def outcomes(source: Source, decisions: Decisions) -> list[Outcome]:
    return [
        Outcome(source.name, file, tier, label, decisions[file, tier])
        for (file, tier), label in source.labels.items()
    ]


def rates(results: list[Outcome]) -> list[tuple[int, int]]:
    """Wrong accepts, queued tiers and missed files, each with the number that it is a share of."""
    accepted = [each for each in results if each.decision == "accept"]
    wrong = sum(each.label != "transcription" for each in accepted)
    queued = sum(each.decision == "review" for each in results)

    true = [each for each in results if each.label == "transcription"]
    files = {(each.source, each.file) for each in true}
    found = {(each.source, each.file) for each in true if each.decision != "reject"}
    return [(wrong, len(accepted)), (queued, len(results)), (len(files - found), len(files))]


def cost(results: list[Outcome]) -> int:
    (wrong, _), (queued, _), (missed, _) = rates(results)
    return 20 * wrong + 10 * missed + queued


def words_used(source: Source) -> set[str]:
    names = {
        name
        for profiles in source.files.values()
        for profile in profiles
        for name in (profile.name, profile.linguistic_type)
    }
    return {entry for name in names for entry in read_name(name, "", True, ()).entries}


def rules_used(source: Source) -> set[str]:
    verdicts = judge_collection(source.files, DEFAULTS).values()
    given = {reason.text for file in verdicts for each in file for reason in each.reasons}
    return {rule.name for rule in RULES.values() if rule.reason in given}


def only_in(name: str, used: dict[str, set[str]]) -> list[str]:
    return sorted(used[name].difference(*(used[other] for other in used if other != name)))


def one_source_out(sources: list[Source]) -> list[Outcome]:
    words = {source.name: words_used(source) for source in sources}
    rules = {source.name: rules_used(source) for source in sources}

    costs: dict[tuple[int, int], dict[str, int]] = {}
    for accept, review in THRESHOLDS:
        settings = replace(DEFAULTS, accept_from=accept, review_from=review)
        costs[accept, review] = {
            source.name: cost(outcomes(source, by_all_evidence(source.files, settings)))
            for source in sources
        }

    results = []
    for source in sources:
        elsewhere = {pair: sum(each.values()) - each[source.name] for pair, each in costs.items()}
        best = [pair for pair in THRESHOLDS if elsewhere[pair] == min(elsewhere.values())]
        accept = median_low(pair[0] for pair in best)
        settings = TierSettings(
            accept_from=accept,
            review_from=median_low(pair[1] for pair in best if pair[0] == accept),
            ignored_words=tuple(only_in(source.name, words)),
            points=dict.fromkeys(only_in(source.name, rules), 0),
        )
        results += outcomes(source, by_all_evidence(source.files, settings))
    return results


def share(count: int, total: int) -> str:
    if not total:
        return "0/0"

    low, high = wilson(count, total)
    return f"{count}/{total} = {count / total:.1%} ({low:.1%} to {high:.1%})"


def print_table(results: dict[str, list[Outcome]]) -> None:
    print("| | Accepted, not transcriptions | Sent to a person | Files missed |\n|---|---|---|---|")
    print("| Target | at most 0.7% | at most 5% | at most 2% |")
    for scorer, found in results.items():
        print(f"| {scorer} | {' | '.join(share(*rate) for rate in rates(found))} |")
    print(f"\nIn brackets: 95% Wilson intervals.\n{HELD_OUT}")


def print_disagreements(scorer: str, results: list[Outcome]) -> None:
    print(f"\n{scorer}: where it differs from the labels")
    for each in results:
        if each.decision != ("accept" if each.label == "transcription" else "reject"):
            print(f"  {each.decision:6}  {each.label:13}  {each.source}/{each.file}: {each.tier}")


def print_times(folders: list[Path]) -> None:
    def with_tiercel() -> None:
        for folder in folders:
            judge_collection(profile_folder(folder, [".eaf"]), DEFAULTS)

    def with_pympi() -> None:
        for folder in folders:
            for path in folder.glob("*.eaf"):
                with suppress(Exception):  # a file that pympi gives up on only saves it time
                    pympi.Eaf(str(path), suppress_version_warning=True)

    gc.freeze()  # or both would be charged for sweeping this script's own data
    pairs = [(seconds(with_tiercel), seconds(with_pympi)) for _ in range(7)]
    ours, theirs = map(min, zip(*pairs, strict=True))
    print(
        f"\nCPU time for the ELAN files, best of 7: read, profile and judge {ours:.3f} s; ", end=""
    )
    print(f"pympi opening them {theirs:.3f} s ({theirs / ours:.2f} times as long)")


def seconds(work: Callable[[], None]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the choice of tiers against labels.")
    parser.add_argument("data_folder", type=Path)
    folder = parser.parse_args().data_folder
    sources = load(folder)

    def judged(scorer: Callable[[Files, TierSettings], Decisions]) -> list[Outcome]:
        return [each for s in sources for each in outcomes(s, scorer(s.files, DEFAULTS))]

    results = {
        "Defaults": judged(by_all_evidence),
        "One source out": one_source_out(sources),
        "Names only": judged(by_names),
    }
    print_table(results)
    for scorer, found in results.items():
        print_disagreements(scorer, found)
    print_times([folder / source.name for source in sources])


if __name__ == "__main__":
    main()
