"""Writing out the test prompts, and the whole subset, as the `omnivoice` package reads them."""

import io
import shutil
import zipfile
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import msgspec

from corpus import home
from corpus.models.events import Topic, record
from corpus.pipeline.errors import Refusal, writing
from corpus.pipeline.files import lies_in
from corpus.pipeline.licences import Purpose
from corpus.pipeline.release.omnivoice import configs, list_of, sound_path
from corpus.pipeline.splits import DEV, TEST, TRAIN
from experiments.runs import gate, keeping
from experiments.runs.choosing import Choice
from experiments.runs.clips import Clip
from experiments.runs.sources import Source
from experiments.synthesis import choosing, prompts
from experiments.synthesis.starting import require_subset

PROMPTS = "prompts.jsonl"

Files = Iterator[tuple[str, bytes]]  # each by its path in the folder


def write_prompts(source: Source, languages: Sequence[str], out: Path) -> Choice:
    choice = choosing.tested(source, source.languages(languages))
    _write(source, choice, _prompt_files(source, choice.of(TEST)), out)
    return choice


def write_subset(source: Source, languages: Sequence[str], out: Path) -> Choice:
    """Divided as a run would divide it, so that what learns from it can be scored here."""
    require_subset(source)
    choice = choosing.divided(source, source.languages(languages))
    _write(source, choice, _subset_files(source, choice), out)
    return choice


def prompts_as_zip(source: Source, languages: Sequence[str]) -> bytes:
    choice, content = choosing.tested(source, source.languages(languages)), io.BytesIO()
    with zipfile.ZipFile(content, "w") as packed:
        for path, file in _prompt_files(source, choice.of(TEST)):
            packed.writestr(path, file)

    _require_still_open(source, choice)
    record(Topic.DOWNLOADS, "test prompts downloaded", release=source.release and source.release.pk)
    return content.getvalue()


def _prompt_files(source: Source, clips: list[Clip]) -> Files:
    """Of their recordings, only the voices go out."""
    listed, texts = prompts.prompts_of(clips), {clip.id: clip.text for clip in clips}
    lines = (
        {"id": one.name, "text": one.text, "language_id": one.language}
        | (
            {"ref_audio": f"voices/{one.voice_id}.flac", "ref_text": texts[one.voice_id]}
            if one.voice_id
            else {}
        )
        for one in listed
    )
    yield PROMPTS, msgspec.json.Encoder().encode_lines(lines)

    voices = {one.voice_id for one in listed}
    for clip_id, flac in _sounds(source, [clip for clip in clips if clip.id in voices]):
        yield f"voices/{clip_id}.flac", flac


def _subset_files(source: Source, choice: Choice) -> Files:
    for clip_id, flac in _sounds(source, choice.of(TRAIN) + choice.of(DEV)):
        yield sound_path(clip_id), flac
    for split in (TRAIN, DEV):
        if clips := choice.of(split):
            yield f"{split}.jsonl", list_of((one.id, one.language, one.text) for one in clips)

    yield from _prompt_files(source, choice.of(TEST))
    lengths = [(clip.language, clip.span.length / 1000) for clip in choice.of(TRAIN)]
    yield from configs(lengths, has_dev=bool(choice.of(DEV))).items()


def _sounds(source: Source, clips: Collection[Clip]) -> Files:
    wanted = {clip.id for clip in clips}
    for shard in source.shards({clip.language for clip in clips}):
        if not wanted.isdisjoint(clip.id for clip in source.clips(shard)):
            yield from (pair for pair in source.sounds(shard) if pair[0] in wanted)


def _write(source: Source, choice: Choice, files: Files, out: Path) -> None:
    """All or nothing. A removal's receipt lists the folder with those of its release."""
    if lies_in(out, home.folder()):
        raise Refusal(f"{out} is inside Tiercel's home. Choose a folder outside it.")
    keeping.check_out(out)

    if release := source.release:
        earlier = release.folders or filter(None, [release.archive.out])
        release.folders = sorted({*earlier, str(out)})
        release.save(update_fields=["folders"])

    try:
        for path, content in files:
            with writing(out / path):
                (out / path).parent.mkdir(parents=True, exist_ok=True)
                (out / path).write_bytes(content)
        _require_still_open(source, choice)
    except BaseException:
        shutil.rmtree(out, ignore_errors=True)
        raise


def _require_still_open(source: Source, choice: Choice) -> None:
    now = gate.Gate(source.release, source.manifest.not_for_distribution, Purpose.SYNTHESIS)
    if bars := {bar for clip, _ in choice.clips if (bar := now.bar(clip.id))}:
        raise Refusal(f"Some of it has just been withheld: {gate.worded(bars)}. Try again.")
