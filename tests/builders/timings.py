"""Proposals and word times, stored as a build with an aligner would store them."""

import re

import msgspec

from corpus.models import AnnotationFile, Segment, Timing, WordTimes
from corpus.pipeline.realignment.retiming import Proposal, marks_of
from corpus.sources import document_as_written


def proposal_for(annotated, retiming):
    spans = [one.span for one in document_as_written(annotated.file).tiers[0].annotations]
    recording = annotated.recording
    place = (recording.key, recording.duration_ms, annotated.origin_ms, annotated.digest)
    proposal = Proposal(retiming, *place, marks_of(spans), len(spans), len(spans))
    return msgspec.json.decode(msgspec.json.encode(proposal))


def propose(retiming, path="frog.eaf"):
    annotated = AnnotationFile.objects.get(file__path=path)
    Timing.objects.create(annotation_file=annotated, proposal=proposal_for(annotated, retiming))
    annotated.file.archive.catalogued = ""
    annotated.file.archive.save()


def time_words():
    """Each word of each segment lasts 200 ms, and one starts every 250 ms."""
    for segment in Segment.objects.filter(fault="", word_times=None):
        words = enumerate(re.finditer(r"\S+", segment.words.text))
        places = [[*word.span(), 250 * n, 250 * n + 200] for n, word in words]
        WordTimes.objects.create(segment=segment, places=places)
