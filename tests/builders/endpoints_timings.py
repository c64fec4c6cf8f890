"""The endpoints of the queue of files that are out of time."""

from corpus.models import AnnotationFile
from corpus.pipeline.realignment.retiming import Retiming
from review import desk
from review.queues import TIMINGS
from tests.builders.endpoints import REVIEWER, VIEWER
from tests.builders.timings import proposal_for

LEAST_FOR = {"get_timing_item": VIEWER, "answer_timing": REVIEWER}


def bodies(places):
    annotated = AnnotationFile.objects.get(pk=places.ids["transcripts"])
    annotated.proposal = proposal_for(annotated, Retiming(-400))
    annotated.save()

    places.items["timings"] = TIMINGS.item(annotated)
    return {"answer_timing": {"seen": desk.seen(TIMINGS, annotated), "verdict": "accept"}}
