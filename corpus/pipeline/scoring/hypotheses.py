"""What an outside system wrote for each clip."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from corpus.pipeline.errors import BadFile
from corpus.pipeline.scoring.errors import comparable
from corpus.pipeline.scoring.listings import HYPOTHESES, read_listing
from corpus.pipeline.scoring.naming import Names
from corpus.pipeline.wording import counted


@dataclass(frozen=True)
class Hypotheses:
    texts: dict[str, str]  # by clip id
    notes: list[str]


def read_hypotheses(file: Path, clip_ids: Collection[str], suffix: str = "") -> Hypotheses:
    names, texts, strangers = Names(clip_ids), dict[str, str](), 0
    for row in read_listing(file, HYPOTHESES, names.__contains__, suffix):
        clip_id = names.find(row["clip"])
        if clip_id is None:
            strangers += 1
        elif comparable(texts.setdefault(clip_id, row["text"])) != comparable(row["text"]):
            raise BadFile(f"It has two different lines for the clip {clip_id}.")

    if not texts:
        raise BadFile(f"It names none of the test clips, whose ids are like {min(clip_ids)}.")

    notes = [] if any(map(str.strip, texts.values())) else ["The file has ids, but no text."]
    if missing := len(clip_ids) - len(texts):
        notes.append(
            f"The file has nothing for {missing:,} of {counted(len(clip_ids), 'test clip')}, "
            "so all of their text counts as errors."
        )
    if strangers:
        notes.append(f"Not scored, for naming no test clip: {counted(strangers, 'line')}.")
    return Hypotheses(texts, notes)
