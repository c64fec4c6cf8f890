"""Holding back the files that seem out of time, and correcting those that a person agreed to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import msgspec

from corpus.catalogue.rulings import Kind, Rulings
from corpus.models import Archive, Timing
from corpus.pipeline.errors import BadFile
from corpus.pipeline.realignment.retiming import Proposal
from corpus.sources import document_as_written

if TYPE_CHECKING:
    from corpus.catalogue.survey import Annotated


def settle_timings(archive: Archive, annotated: Sequence["Annotated"], rulings: Rulings) -> None:
    found = Timing.objects.filter(annotation_file__file__archive=archive, proposal__isnull=False)
    proposed = dict(found.values_list("annotation_file__key", "proposal"))

    for one in annotated:
        decision = rulings.latest(Kind.TIMING, one.key)
        if decision and (decided := _fitting(decision.detail, one)):
            one.proposal, one.is_retimed = decided, decision.verdict == "accept"
            one.is_timing_decided = True
            if one.is_retimed:  # the person has heard that it fits this recording
                one.pairing = replace(one.pairing, state="paired")
        elif waiting := _fitting(proposed.get(one.key), one):
            one.proposal = waiting
            one.pairing = replace(one.pairing, state="mistimed")


def _fitting(stored: object, one: "Annotated") -> Proposal | None:
    if not (stored and one.holding):
        return None

    proposal = msgspec.convert(stored, Proposal)
    origin_ms = one.pairing.candidates[0].origin_ms
    if not proposal.is_for(one.holding.key, one.holding.info.duration_ms, origin_ms):
        return None
    if proposal.file_digest == one.file.digest:
        return proposal

    try:
        document = document_as_written(one.file)
    except (BadFile, OSError):  # whatever reads it next gives the cause
        return proposal
    return proposal if proposal.still_fits(document, one.file.removed_spans) else None
