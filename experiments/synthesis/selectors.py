"""Who may see a system, and when its speech may be heard."""

from pathlib import Path

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef, Q, QuerySet

from corpus.gates import Role, sees_everything, visible_to
from corpus.models import Recording, Removal, User
from corpus.pipeline.errors import Refusal
from corpus.pipeline.licences import Purpose
from experiments.runs import gate
from experiments.runs.selectors import runs_for
from experiments.synthesis.models import System, Utterance


def systems_for(user: User | AnonymousUser, role: Role = Role.VIEWER) -> QuerySet[System]:
    return System.objects.filter(run__in=runs_for(user, role)).select_related("run__build")


def spoken_by(system: System) -> QuerySet[Utterance]:
    """Those of its prompts that it has sound for."""
    return system.utterances.filter(ms__gt=0).order_by("prompt_id")


def utterances_for(user: User | AnonymousUser, system: System) -> QuerySet[Utterance]:
    """Of a system that they may see. A recording may have moved to another collection since."""
    if why := why_withheld(system):
        raise Refusal(why)
    if sees_everything(user):
        return system.utterances.all()

    theirs = Recording.objects.filter(session__collection__in=visible_to(user))
    return system.utterances.filter(
        Exists(theirs.filter(key=OuterRef("recording_key"))),
        Q(voice_id="") | Exists(theirs.filter(key=OuterRef("voice_recording_key"))),
    )


def why_withheld(system: System, purpose: Purpose = Purpose.TRAINING) -> str:
    """What keeps its speech, text and scores from everyone just now. Empty if nothing does.

    To play it to people with no role, ask for `Purpose.RELEASE`.
    """
    if Removal.objects.filter(finished_at=None).exists():
        return "A removal is being carried out. Try again in a moment."
    if system.run.is_private and Purpose.REDISTRIBUTION in purpose:
        return "It comes of a private release, which is not for distribution."
    return gate.why_barred(system.run, purpose, with_tests=True)


def sound_of(utterance: Utterance, purpose: Purpose = Purpose.TRAINING) -> Path:
    """Its FLAC file, once the gate has been asked."""
    if why := why_withheld(utterance.system, purpose):
        raise Refusal(why)
    if not (utterance.ms and utterance.file.is_file()):
        raise Refusal("There is no sound for this prompt.")
    return utterance.file
