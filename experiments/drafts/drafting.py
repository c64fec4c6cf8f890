"""The jobs in which a trained run drafts a language's untranscribed segments."""

from collections.abc import Generator
from functools import partial
from typing import TYPE_CHECKING

from django.db.models import Exists, F, Q, QuerySet

from corpus.gates import Role, releasable, visible_to
from corpus.jobs import queue, stretches
from corpus.jobs.kinds import Commit
from corpus.models import Job, Recording, Segment
from corpus.pipeline.audio.clips import levelled
from corpus.pipeline.audio.settings import AudioSettings
from corpus.pipeline.errors import Refusal
from corpus.pipeline.licences import Purpose
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span
from corpus.pipeline.splits import HELD_OUT
from corpus.pipeline.subsets import UNLABELLED
from corpus.sources import Fault, audio_of, noting
from experiments.drafts.loop import is_waiting, wait_again
from experiments.drafts.models import Draft, Drafting
from experiments.drafts.selectors import fitting
from experiments.drafts.transcribing import Transcriber
from experiments.networks.training.examples import Example, Sound
from experiments.runs import gate
from experiments.runs.models import Material, Run
from experiments.runs.slices import Slice

if TYPE_CHECKING:
    from corpus.pipeline.audio.source import Source

_BATCH_MS = 30 * 60_000
_FULL_SCALE = 2**15


def plan(job: Job) -> Commit:
    if is_waiting(job):
        return wait_again(job)

    drafting = job.build.drafting
    run = _run_of(drafting)
    gate.require_usable(run)

    weighted = stretches.weighed(_undrafted(run, draftable(drafting, run)), stretches.LENGTH_MS)
    return lambda: queue.enqueue(job.build, "draft", queue.batched(weighted, _BATCH_MS))


def draft(job: Job) -> Commit:
    drafting = job.build.drafting
    run = _run_of(drafting)
    recordings = draftable(drafting, run).select_related("file__archive")
    recordings_by_id = recordings.in_bulk({recording_id for recording_id, _ in job.items})

    left = []
    for recording_id, index in job.items:
        own = _undrafted(run, recordings.filter(pk=recording_id))
        undrafted = stretches.starting_in(own, recording_id, index)
        if spans := sorted({Span(*times) for times in undrafted.values_list("start_ms", "end_ms")}):
            left.append((recordings_by_id[recording_id], spans))
    if not left:
        return lambda: None

    made: list[Draft] = []
    faults: list[Fault] = []
    total, start = sum(len(spans) for _, spans in left), job.share_done
    turn, drafts = Slice(job), _drafts(run, left, job.build.settings.audio, faults)
    for one in drafts:
        made.append(one)
        queue.report(job, round(start * total + (1 - start) * len(made)), total)
        if turn.is_over() and len(made) < total:
            drafts.close()
            return turn.again(job.share_done, partial(_store, made, faults))
    return partial(_store, made, faults)


def draftable(drafting: Drafting, run: Run) -> QuerySet[Recording]:
    """A draft is a working copy, so it needs no licence. It is never made for dev or test."""
    collections = visible_to(drafting.author, Role.STEWARD)
    if run.is_private:  # a model may repeat what it learnt
        collections = collections.filter(pk__in=run.collections.all())

    own = drafting.language.recordings.filter(session__collection__in=collections, file__fault="")
    wanted = own.exclude(Q(clipped="") | Q(quality="reject") | Q(session__split__in=HELD_OUT))

    # Later runs hold the same sessions out, so they could never learn from corrections there.
    tested = run.material.filter(split__in=HELD_OUT, origin=Material.Origin.SESSION)
    events = Recording.objects.filter(key__in=tested.values("recording_key"))
    wanted = wanted.exclude(session__split_key__in=events.values("session__split_key"))
    return releasable(wanted, Purpose.PRIVATE)


def _run_of(drafting: Drafting) -> Run:
    if not drafting.run:
        raise Refusal("The run that was to draft has been deleted.")
    if drafting.run.build and not drafting.run.finished_at:
        raise Refusal(f"The training did not finish. {drafting.run.build.message}")
    return drafting.run


def _undrafted(run: Run, recordings: QuerySet[Recording]) -> QuerySet[Segment]:
    done = run.drafts.filter(audio=F("recording__file__digest"))
    clips = Segment.objects.filter(
        recording__in=recordings.values("pk"), subset=UNLABELLED, fault=""
    )
    return clips.exclude(reason=Reason.REJECTED).exclude(Exists(fitting(done)))


def _drafts(
    run: Run, left: list[tuple[Recording, list[Span]]], settings: AudioSettings, faults: list[Fault]
) -> Generator[Draft, None, None]:
    transcriber = Transcriber(run)
    for recording, spans in left:
        language = recording.language.code if recording.language else ""
        with noting(recording.file, faults), audio_of(recording.file) as source:
            examples = (
                Example(
                    str(span),
                    language,
                    "",
                    span.length / 1000,
                    partial(_sound, source, span, settings),
                )
                for span in spans
            )
            for span, said in zip(spans, transcriber(examples), strict=True):
                yield Draft(
                    run=run,
                    recording=recording,
                    audio=recording.file.digest,
                    start_ms=span.start,
                    end_ms=span.end,
                    text=said.text,
                    confidence=said.confidence,
                    doubt=said.doubt or "",
                )


def _sound(source: "Source", span: Span, settings: AudioSettings) -> Sound:
    """As a release has it, which is what the model learnt from."""
    samples = levelled(source.read(span, settings.sample_rate, None), settings)
    return samples.astype("float32") / _FULL_SCALE, settings.sample_rate


def _store(made: list[Draft], faults: list[Fault]) -> None:
    """Each takes the place of other runs' drafts of its speech."""
    for one in made:
        earlier = one.recording.drafts.exclude(run=one.run, audio=one.audio)
        middle = (one.start_ms + one.end_ms) // 2
        earlier.filter(start_ms__lte=middle, end_ms__gte=middle).delete()
    Draft.objects.bulk_create(made, batch_size=500)
    Fault.save_all(faults)
