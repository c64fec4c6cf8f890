"""Which of a release's clips a run reads, and in which split."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from corpus.models import Recording
from corpus.pipeline.errors import Refusal
from corpus.pipeline.licences import Purpose
from corpus.pipeline.reasons import Reason
from corpus.pipeline.release.manifest import ShardEntry
from corpus.pipeline.scoring.errors import comparable
from corpus.pipeline.scoring.holding_out import alike, ending, hold_out, joined
from corpus.pipeline.spans import Timeline
from corpus.pipeline.splits import DEV, HELD_OUT, TEST, TRAIN, merged
from corpus.releasing.copies import copies_across
from experiments.runs.clips import Clip
from experiments.runs.gate import Gate
from experiments.runs.models import Material, Run
from experiments.runs.sources import Source
from experiments.runs.tasks import ASR

Origin = Material.Origin

NO_TEXT = "Its text is all markup or punctuation"
LEARNT = "An earlier run of this line trained on it, so it cannot be tested on"
FROM_DRAFT = "It was corrected from a machine's draft, so it cannot be tested on"
OVERLAPS = "It overlaps a clip that is held out"

_MOST_NAMED = 20


@dataclass
class Choice:
    clips: list[tuple[Clip, Origin]] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    with_one_session: list[str] = field(default_factory=list)  # languages

    def of(self, split: str) -> list[Clip]:
        return [clip for clip, _ in self.clips if clip.split == split]

    def keep_from_tests(self, why: str, is_unfit: Callable[[Clip], bool]) -> None:
        left = [pair for pair in self.clips if pair[0].split == TRAIN or not is_unfit(pair[0])]
        self.left_out += Counter({why: len(self.clips) - len(left)})
        self.clips = left


def choose_for(run: Run, source: Source) -> Choice:
    return choose(source, run.languages, run.parent)


def choose(
    source: Source,
    languages: Sequence[str],
    parent: Run | None = None,
    is_only_tested: bool = False,
    needs: Purpose | None = None,
    settled: Mapping[str, str] | None = None,
) -> Choice:
    """If it `is_only_tested`, train clips are read only where the test set has to come of them.

    `settled` has splits by recording, which hold in place of those that recognisers were given.
    """
    gate, choice = Gate(source.release, source.manifest.not_for_distribution, needs), Choice()
    placed = _placed_before(parent, settled or {})
    for language in languages:
        shards = source.shards([language])
        if is_only_tested and {DEV, TEST} <= {shard.split for shard in shards}:
            shards = [shard for shard in shards if shard.split in HELD_OUT]

        clips = list(_allowed(source, shards, gate, choice.left_out))
        splits = {clip.split for clip in clips}
        if splits >= {DEV, TEST} or splits <= {DEV, TEST}:  # or it would learn the release's tests
            choice.clips += [(clip, Origin.RELEASE) for clip in clips]
        else:
            _divide(clips, placed, choice)

    if lone := choice.with_one_session:
        choice.notes.append(
            f"{'Each of ' * (len(lone) > 1)}{listed(lone)} has one session, so it is tested on "
            "that session's last clips. Expect more errors on a new one."
        )

    choice.keep_from_tests(FROM_DRAFT, lambda clip: clip.from_draft)
    if parent:
        choice.keep_from_tests(LEARNT, _learnt_by(parent))
    if not (choice.of(TEST) and (is_only_tested or choice.of(TRAIN))):
        lost = "".join(f" Left out, {count:,}: {why}." for why, count in choice.left_out.items())
        raise Refusal(
            "There are too few labelled clips to train on some and test on others: "
            f"{len(choice.clips):,} can be used.{lost}"
        )
    return choice


def listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _allowed(
    source: Source, shards: list[ShardEntry], gate: Gate, left_out: Counter[str]
) -> Iterator[Clip]:
    for shard in shards:
        for clip in source.clips(shard):
            if bar := gate.bar(clip.id) or gate.bar_by_terms(clip, source.manifest):
                left_out[Reason(bar).label] += 1
            elif not comparable(clip.text):
                left_out[NO_TEXT] += 1
            else:
                yield clip


def _placed_before(parent: Run | None, settled: Mapping[str, str]) -> dict[str, str]:
    """By recording, where the first run to place its session put it. The parent's word is last."""
    placed = Material.objects.filter(origin=Origin.SESSION).order_by("-run")
    rows = placed.values_list("recording_key", "split")

    # Other tasks read only some sessions, and placing those alone would move the rest.
    return {**dict(rows.filter(run__task=ASR)), **settled, **dict(rows.filter(run=parent))}


def _divide(clips: list[Clip], placed: dict[str, str], choice: Choice) -> None:
    """Of one language. What the release itself holds out stays so."""
    language = clips[0].language
    groups, splits = _split_sessions(clips, placed)
    lacking = [split for split in HELD_OUT if split not in splits.values()]
    trained = [group for group in sorted(groups) if splits[group] == TRAIN]
    divided = max(trained, key=lambda group: len(groups[group])) if lacking else None

    for group, own in groups.items():
        if group == divided:
            _divide_session(own, lacking, choice)
        else:
            choice.clips += [
                (clip, Origin.RELEASE)
                if clip.split in HELD_OUT and clip.split == splits[group]
                else (replace(clip, split=splits[group]), Origin.SESSION)
                for clip in own
            ]

    if TEST in lacking and len(clips) > 1:
        choice.with_one_session.append(language)
    elif TEST in lacking:
        choice.notes.append(f"{language} has one clip, so it is not tested.")


def _split_sessions(
    clips: list[Clip], placed: dict[str, str]
) -> tuple[dict[str, list[Clip]], dict[str, str]]:
    """Groups of sessions that share sound, and each group's split."""
    names = {clip.recording: f"{clip.collection}/{clip.session}" for clip in clips}
    lines: dict[str, set[Hashable]] = defaultdict(set)
    for clip in clips:
        lines[names[clip.recording]].add((clip.text, clip.span.length))

    known = _known(list(names))
    events = {one.session__split_key: names[one.key] for one in known}
    pairs = alike(lines) + [(names[one.key], events[one.session__split_key]) for one in known]

    while True:
        first = joined(lines, pairs)
        groups: dict[str, list[Clip]] = defaultdict(list)
        for clip in clips:
            groups[first[names[clip.recording]]].append(clip)

        lengths = {group: sum(one.span.length for one in own) for group, own in groups.items()}
        stored = {group: _earlier_split(own, placed) for group, own in groups.items()}
        splits = hold_out(lengths, {group: split for group, split in stored.items() if split})

        by_event = {event: splits[first[name]] for event, name in events.items()}
        copies = copies_across(known, by_event, may_listen=True)
        if not copies:
            return groups, splits
        pairs += [(events[one], events[other]) for one, other in copies]


def _known(keys: list[str]) -> list[Any]:
    """This home's rows for those recordings, which know more of who shares sound with whom."""
    columns = ("pk", "key", "duration_ms", "file__digest", "language__code", "session__split_key")
    rows = Recording.objects.filter(file__is_present=True).values_list(*columns, named=True)
    return [one for n in range(0, len(keys), 900) for one in rows.filter(key__in=keys[n : n + 900])]


def _earlier_split(clips: list[Clip], placed: dict[str, str]) -> str:
    """Empty if it has none. Parts that were on both sides go to training."""
    split = merged(
        clip.split if clip.split in HELD_OUT else placed.get(clip.recording, "") for clip in clips
    )
    is_free = not split and not any(clip.from_draft for clip in clips)
    return split if is_free or split in HELD_OUT else TRAIN


def _divide_session(clips: list[Clip], lacking: list[str], choice: Choice) -> None:
    """By time alone, so that two recordings of one event are cut at the same place."""
    clips = sorted(clips, key=lambda clip: (not clip.from_draft, clip.span, clip.id))
    splits = ending(len(clips), lacking)
    held = Timeline([one.span for one, split in zip(clips, splits, strict=True) if split != TRAIN])
    is_one_file = len({clip.recording for clip in clips}) == 1

    for clip, split in zip(clips, splits, strict=True):
        if split == TRAIN and is_one_file and held.within(clip.span):
            choice.left_out[OVERLAPS] += 1
        else:
            choice.clips.append((replace(clip, split=split), Origin.PART))


def _learnt_by(parent: Run) -> Callable[[Clip], bool]:
    rows = Material.objects.filter(run__in=parent.lineage, run__task=parent.task, split=TRAIN)
    whole = set(rows.exclude(origin=Origin.PART).values_list("recording_key", flat=True))
    parts = rows.filter(origin=Origin.PART).values_list("clip_ids", flat=True)
    ids = {clip_id for own in parts for clip_id in own}
    return lambda clip: clip.recording in whole or clip.id in ids
