"""The test prompts: each test clip's text, to be said in the voice of another by its speaker."""

from collections import defaultdict
from collections.abc import Sequence

from corpus.jobs.kinds import Commit
from corpus.models import Job
from corpus.pipeline.digests import digest
from corpus.pipeline.errors import Refusal
from corpus.pipeline.scoring.errors import comparable
from corpus.pipeline.splits import TEST
from corpus.rows import by_ids
from experiments.runs.clips import Clip, Shelf
from experiments.runs.preparing import run_of
from experiments.synthesis.models import System, Utterance

_VOICE_MS = range(3000, 10_001)  # what OmniVoice's makers advise


def prompts_of(clips: Sequence[Clip]) -> list[Utterance]:
    """A speaker has one voice prompt, and a second for the clips that say the same words."""
    by_speaker = defaultdict(list)
    for clip in sorted(clips, key=_unfitness):
        by_speaker[clip.language, clip.collection, clip.speaker or clip.recording].append(clip)

    prompts = []
    for own in by_speaker.values():
        for clip in own:
            words = comparable(clip.text)
            voice = next((one for one in own if comparable(one.text) != words), None)
            prompts.append(
                Utterance(
                    language=clip.language,
                    prompt_id=clip.id,
                    recording_key=clip.recording,
                    voice_id=voice.id if voice else "",
                    voice_recording_key=voice.recording if voice else "",
                    text=clip.text.replace("\0", " "),
                )
            )
    return sorted(prompts, key=lambda prompt: prompt.prompt_id)


def list_prompts(job: Job) -> Commit:
    """A system keeps those that it has, if the run may still read their clips."""
    run = run_of(job)
    if run.finished_at:
        return lambda: None

    system = System.objects.get(run=run)
    clips = {clip.id: clip for clip in Shelf(run.work_folder).clips() if clip.split == TEST}
    rows = system.utterances.values_list("pk", "prompt_id", "voice_id")
    stale = [pk for pk, *own in rows if not clips.keys() >= set(filter(None, own))]

    is_new = not rows and system.kind != System.Kind.OUTSIDE
    new = prompts_of(list(clips.values())) if is_new else []
    if not new and len(stale) == len(rows):
        raise Refusal("All of its test prompts have been removed or withheld. Start a new run.")

    def commit() -> None:
        for utterances in by_ids(Utterance.objects.all(), stale):
            utterances.delete()
        store(system, new)

    return commit


def store(system: System, prompts: list[Utterance]) -> None:
    for prompt in prompts:
        prompt.system = system
    Utterance.objects.bulk_create(prompts, batch_size=500)


def _unfitness(clip: Clip) -> tuple[int, str]:
    """As a voice prompt: how far its length is from the advised ones, and then by chance."""
    length = clip.span.length
    return max(_VOICE_MS[0] - length, length - _VOICE_MS[-1], 0), digest(clip.id)
