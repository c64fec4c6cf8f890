"""The rights gate, as a run meets it: for each clip at the start, and for all of them after."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from django.db.models import Q

from corpus import home
from corpus.models import Archive, Release
from corpus.pipeline.errors import Refusal
from corpus.pipeline.licences import Purpose, forbids
from corpus.pipeline.reasons import Reason
from corpus.pipeline.release.index import recording_of
from corpus.pipeline.release.manifest import Manifest
from corpus.pipeline.release.removal_list import opaque_id, read_list
from corpus.pipeline.splits import TRAIN
from corpus.releasing.withholding import NO_VERDICT, bars_in
from corpus.removal import ledger
from corpus.removal.extent import Extent
from corpus.rights.changing import end_embargoes
from experiments.runs.clips import Clip
from experiments.runs.models import Material, Run
from experiments.runs.tasks import ASR, TASKS

WITHDRAWN = "It was trained on material that has since been removed on request."


class Gate:
    """This home's word on the recordings that it knows, and each clip's own terms besides."""

    def __init__(
        self, release: Release | None, is_private: bool, needs: Purpose | None = None
    ) -> None:
        self._is_private = is_private
        self._needs_voices = needs == Purpose.SYNTHESIS and not release  # or the home knows
        self._bars = _bars(release, _asked(Purpose.TRAINING, is_private, needs), Q())

    @cached_property
    def _is_removed(self) -> Callable[[str], bool]:
        return removed_clips()

    def bar(self, clip_id: str) -> str:
        if self._is_removed(clip_id):
            return Reason.REMOVED
        return self._bars.get(recording_of(clip_id), "")

    def bar_by_terms(self, clip: Clip, manifest: Manifest) -> str:
        if self._needs_voices and not _permits(manifest, clip, "voice synthesis"):
            return Reason.NO_SYNTHESIS
        if self._is_private:
            return ""
        if clip.access not in ("open", "user"):
            return Reason.CLOSED
        if not clip.licence:
            return Reason.NO_LICENCE
        if forbids(clip.licence) and not _permits(manifest, clip, "training"):
            return Reason.LICENCE_FORBIDS
        return ""


def _permits(manifest: Manifest, clip: Clip, use: str) -> bool:
    terms = manifest.collections
    return any(one.collection == clip.collection and use in one.permitted for one in terms)


def _asked(purpose: Purpose, is_private: bool, needs: Purpose | None) -> Purpose:
    """Private use needs no licence, but it does need a task's own permission."""
    return (Purpose.PRIVATE if is_private else purpose) | (needs or Purpose(0))


def _bars(release: Release | None, purpose: Purpose, among: Q) -> dict[str, str]:
    """By recording key."""
    end_embargoes()
    bars: dict[str, str] = {}
    for archive in Archive.objects.all():
        # A copy that was built with no terms says nothing against those of the release.
        silent = () if release and release.archive_id == archive.pk else NO_VERDICT
        found = bars_in(archive, purpose, among)
        bars |= {key: bar for key, bar in found.items() if bar not in silent}
    return bars


def removal_lists() -> list[Path]:
    """Those of other archives. They lie with the ledger, so that no restore loses one."""
    return sorted((home.folder() / "removals").glob("list-*.txt"))


def removals_so_far() -> object:
    """It is another once a removal or a list has come."""
    return ledger.keys(), removal_lists()


def removed_clips() -> Callable[[str], bool]:
    """Whether a clip was removed, here or by a list that this home was given."""
    extent = Extent.named_in(ledger.tombstones())
    listed = {one for file in removal_lists() for one in read_list(file)}

    def is_removed(clip_id: str) -> bool:
        return extent.holds_clip(clip_id) or (bool(listed) and opaque_id(clip_id) in listed)

    return is_removed


def why_barred(run: Run, purpose: Purpose = Purpose.TRAINING, with_tests: bool = False) -> str:
    """What keeps a run from going on, or its model from use. Empty if nothing does."""
    if run.withdrawn_at:
        return WITHDRAWN

    learnt = Material.objects.filter(run__in=run.lineage, split=TRAIN)
    used = learnt if run.finished_at and not with_tests else learnt | run.material.all()
    keys = used.values_list("recording_key", flat=True)
    bars = _bars(run.release, _asked(purpose, run.is_private, run.kind.needs), Q(key__in=keys))
    if reasons := {bars[key] for key in (keys if bars else ()) if key in bars}:
        return f"Some of its material may not be used now: {worded(reasons)}."
    return ""


def require_open(run: Run) -> None:
    if why := why_barred(run):
        advice = "" if run.withdrawn_at else " Resume once that is settled, or start a new run."
        raise Refusal(why + advice)


def why_unusable(run: Run, purpose: Purpose = Purpose.TRAINING, task: str = ASR) -> str:
    """Why its model cannot serve that task or, for a release's purpose, be handed out."""
    if run.task != task:
        return f"It is {run.kind.product}, not {TASKS[task].product}."
    if run.is_outside:
        return "Only its scores are here, and no model."
    if not run.finished_at and not run.withdrawn_at:
        return "It has not finished."
    if not run.withdrawn_at and not (run.files and run.model_folder.is_dir()):
        return "Its model has been deleted."
    return why_barred(run, purpose)


def require_usable(run: Run, purpose: Purpose = Purpose.TRAINING, task: str = ASR) -> None:
    if why := why_unusable(run, purpose, task):
        raise Refusal(f"The model of run {run.pk} cannot be used. {why}")


def worded(reasons: Iterable[str]) -> str:
    labels = sorted(Reason(reason).label for reason in reasons)
    return "; ".join(label[0].lower() + label[1:] for label in labels)
