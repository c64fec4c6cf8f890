"""Scoring other systems, and testing on other corpora."""

import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from django.db import transaction
from django.utils import timezone

from corpus import builds, home
from corpus.jobs.kinds import Commit
from corpus.models import Build, Removal, User
from corpus.pipeline.errors import BadFile, Refusal
from corpus.pipeline.files import unreadable
from corpus.pipeline.release.folder import manifest_as_written
from corpus.pipeline.scoring.hypotheses import read_hypotheses
from corpus.pipeline.scoring.outside_sets import OutsideClip, OutsideSet, read_set
from corpus.pipeline.spans import Span
from corpus.pipeline.splits import TEST
from corpus.pipeline.wording import counted
from experiments import extra
from experiments.runs import evaluations, gate
from experiments.runs.choosing import choose
from experiments.runs.clips import Clip
from experiments.runs.material import store_choice
from experiments.runs.models import Evaluation, Run
from experiments.runs.outside_lines import is_removed_file
from experiments.runs.sources import Source
from experiments.runs.starting import checked_name

if TYPE_CHECKING:
    from corpus.pipeline.audio.formats import AudioInfo
    from experiments.networks.training.examples import Example, Sound

_RATE = 16_000
_LONGEST_MS = 3_600_000
_UNKNOWN = "und"


def clips_to_transcribe(source: Source, languages: Sequence[str] = ()) -> list[Clip]:
    """Those that a run would be tested on."""
    return choose(source, source.languages(languages), is_only_tested=True).of(TEST)


def as_rows(clips: Sequence[Clip]) -> list[list[str]]:
    """For a CSV file, with its headings. Times are seconds."""
    rows = [[c.id, c.language, c.source, *(f"{ms / 1000:.3f}" for ms in c.span)] for c in clips]
    return [["id", "language", "source", "start", "end"], *rows]


def score_on_release(
    source: Source,
    file: Path,
    system: str,
    languages: Sequence[str] = (),
    author: User | None = None,
    file_name: str = "",
) -> Run:
    """On the clips that a run would be tested on. `file_name` is an upload's."""
    removals, languages = Removal.objects.count(), source.languages(languages)
    choice = choose(source, languages, is_only_tested=True)
    run = _system(system or Path(file_name or file).stem, author)
    run.release, run.folder = source.release, str(source.folder or "")
    run.fingerprint, run.languages = source.fingerprint, languages
    run.is_private, run.is_foreign = source.manifest.not_for_distribution, not source.release

    evaluation = Evaluation(run=run)
    store = _scoring(evaluation, choice.of(TEST), file, file_name)
    with transaction.atomic():
        if Removal.objects.count() != removals:
            raise Refusal("Material was removed while this was being scored. Try again.")
        run.save()
        store_choice(run, choice, source.manifest)
        store()
    return run


def score_on_set(place: Path, file: Path, system: str, name: str = "", language: str = "") -> Run:
    """It joins the latest scores of a system of that name, for the cross-domain table."""
    new = _system(system or file.stem, None)
    run = Run.objects.filter(build=None, name=new.name).order_by("pk").last() or new
    evaluation = _evaluation(run, place, name, language or _only_language(run) or _UNKNOWN)
    found = _read(evaluation)

    evaluation.notes = found.notes
    store = _scoring(evaluation, found.clips, file)
    with transaction.atomic():
        run.languages = run.languages or sorted({clip.language for clip in found.clips})
        run.save()
        run.evaluations.filter(test_set=evaluation.test_set).delete()
        store()
    return run


def place_named(typed: str) -> Path:
    """As it is pasted into a page, where there is no current folder."""
    place = Path(typed.strip().strip("\"'"))
    if not place.is_absolute():
        raise Refusal("Give the whole path of the folder or file, on the server.")
    return place


def start_test(run: Run, place: Path, name: str = "", language: str = "") -> Evaluation:
    """It replaces an earlier test under that name."""
    extra.require("Testing a model")
    gate.require_usable(run)
    evaluation = _evaluation(run, place, name, language or _only_language(run))
    _require_known_languages(run, _read(evaluation).clips)

    with transaction.atomic():
        earlier = Build.objects.filter(
            evaluation__run=run, evaluation__test_set=evaluation.test_set
        )
        for build in earlier:
            builds.cancel_build(build)
            build.delete()
        run.evaluations.filter(test_set=evaluation.test_set).delete()

        title = f"Run {run.pk} on {evaluation.test_set}"
        evaluation.build = builds.start(
            Build(title=title, stages=["test-outside", "finish-errand"])
        )
        evaluation.save()
    return evaluation


def hearable(evaluation: Evaluation) -> dict[OutsideClip, "Example"]:
    """A file that cannot be read costs only its own lines, which the notes then count."""
    from corpus.pipeline.audio.probe import probe
    from experiments.networks.training.examples import Example

    found = _read(evaluation)
    infos, faults = {}, []
    for file, source in {clip.file: clip.source for clip in found.clips}.items():
        try:
            infos[file] = probe(file)
        except (BadFile, OSError) as error:
            faults.append(f"{source}: {unreadable(error) if isinstance(error, OSError) else error}")

    examples = {}
    for clip in (clip for clip in found.clips if clip.file in infos):
        span = clip.span or Span(0, infos[clip.file].duration_ms)
        if span.start >= infos[clip.file].duration_ms or span.length > _LONGEST_MS:
            faults.append(f"{clip.id}: It starts after its file ends, or lasts over an hour.")
        else:
            language = _only_language(evaluation.run) or clip.language
            sound = partial(_sound, clip.file, infos[clip.file], span)
            examples[clip] = Example(clip.id, language, "", span.length / 1000, sound)

    if not examples:
        raise Refusal(f"None of its sound can be read. {faults[0]}")
    lost = counted(len(found.clips) - len(examples), "line")
    evaluation.notes = found.notes + [
        f"Left out: {lost} with bad sound. {one}" for one in faults[:1]
    ]
    return examples


def _system(name: str, author: User | None) -> Run:
    name = checked_name(name) or "Outside system"
    return Run(name=name, model=name, author=author, is_foreign=True, finished_at=timezone.now())


def _evaluation(run: Run, place: Path, name: str, language: str) -> Evaluation:
    try:
        place = place.expanduser().resolve(strict=True)
    except (OSError, RuntimeError, ValueError) as error:
        raise Refusal(f"There is no folder or file {place}.") from error
    if place.is_relative_to(home.folder()) or manifest_as_written(place):
        raise Refusal(f"{place} is Tiercel's own. An outside set is sound files with their text.")

    name, language = checked_name(name) or _name_of(place), checked_name(language).lower()
    return Evaluation(run=run, test_set=name, place=str(place), language=language)


def _name_of(place: Path) -> str:
    """As much of its path as tells it from other sets, since so many are called `test`."""
    others = Evaluation.objects.exclude(place__in=["", str(place)])
    taken = set(others.values_list("test_set", flat=True))

    parts = place.parts if place.is_dir() else (*place.parent.parts, place.stem)
    names = ("/".join(parts[-count:]) for count in range(1 if place.is_dir() else 2, len(parts)))
    return next((name for name in names if name not in taken), str(place))


def _read(evaluation: Evaluation) -> OutsideSet:
    found, is_gone = read_set(Path(evaluation.place), evaluation.language), gate.removed_clips()
    clips = [clip for clip in found.clips if not is_removed_file(clip.source, is_gone)]
    if not clips:
        raise Refusal(f"All of the clips in {evaluation.place} have been removed on request.")

    if lost := len(found.clips) - len(clips):
        return OutsideSet(
            clips, [*found.notes, f"Left out: {counted(lost, 'line')} removed on request."]
        )
    return found


def _only_language(run: Run) -> str:
    return str(run.languages[0]) if len(run.languages) == 1 else ""


def _require_known_languages(run: Run, clips: Sequence[OutsideClip]) -> None:
    """A model of several has to be told which it hears."""
    unknown = {clip.language for clip in clips} - set(run.languages)
    if unknown and not _only_language(run):
        known = ", ".join(run.languages[:20])
        raise Refusal(f"Say which of the run's languages each line is in, by its code: {known}.")


def _scoring(
    evaluation: Evaluation, clips: Sequence[evaluations.Reference], file: Path, file_name: str = ""
) -> Commit:
    try:
        heard = read_hypotheses(file, [clip.id for clip in clips], Path(file_name).suffix)
    except (BadFile, OSError) as error:
        cause = unreadable(error) if isinstance(error, OSError) else error
        raise Refusal(f"{file_name or file}: {cause}") from error

    evaluation.notes = [*evaluation.notes, *heard.notes]
    lines = [evaluations.line_for(clip, heard.texts.get(clip.id)) for clip in clips]
    return evaluations.completing(evaluation, lines)


def _sound(file: Path, info: "AudioInfo", span: Span) -> "Sound":
    from corpus.pipeline.audio.source import open_audio

    try:
        with (
            tempfile.TemporaryDirectory() as scratch,
            open_audio(file, info, Path(scratch, "sound")) as source,
        ):
            return source.read(span, _RATE), _RATE
    except BadFile as error:
        raise Refusal(f"{file}: {error}") from error
