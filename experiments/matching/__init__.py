"""Listening for whether a tier and a recording go together, as evidence for a reviewer."""

from corpus.jobs.kinds import GPU, Kind
from experiments.alignment import aligner_of

KINDS = {
    "plan-matching": Kind(
        "planning.plan",
        package=__name__,
        follows="rank-alignment",
        is_wanted=lambda build: bool(aligner_of(build)),
    ),
    "match": Kind(
        "trying.match",
        "Trying doubtful tiers against recordings",
        "trying.do_without",
        GPU,
        package=__name__,
    ),
}
ERASERS = [f"{__name__}.erasing.erase"]
