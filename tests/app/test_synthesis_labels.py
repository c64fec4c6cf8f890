"""A synthesiser's pseudo-labels."""

from corpus.models import Release
from experiments.drafts.models import PseudoLabel
from experiments.runs.models import Run
from experiments.runs.sources import Source
from experiments.synthesis import starting
from experiments.synthesis.models import Judges
from tests.builders.releasing import cook
from tests.builders.runs import finished_run, record, sessions_in
from tests.builders.systems import permit_synthesis
from tests.builders.untranscribed import build_with_turns


def test_it_has_none_unless_asked_and_then_only_those_of_clean_clips(archive, start, work):
    record(archive, 3)
    snr = {f"tales/{stem}.wav": 30 for stem in "abc"} | {"tales/clean.wav": 30, "tales/hum.wav": 15}
    archive.sound("tales/clean.wav", seconds=13)
    archive.sound("tales/hum.wav", seconds=14)
    archive.sheet(*({"file": name, "snr": str(db), "c50": "30"} for name, db in snr.items()))
    build_with_turns(start, work)

    whole, recogniser = Source(Release.objects.get()), finished_run()
    unlabelled = [clip for one in whole.shards(["mdw"], "unlabelled") for clip in whole.clips(one)]
    for clip in unlabelled:
        place = {"clip": clip.id, "recording_key": clip.recording, "language": "mdw"}
        PseudoLabel.objects.create(run=recogniser, text="ngá", confidence=0.9, **place)

    permit_synthesis()
    cook(work, for_synthesis=True, min_snr=20)
    subset, typed = Source(Release.objects.latest("pk")), {"label_percent": 100}

    tested = []

    def sessions_added(labeller):
        order = starting.training_order(subset, "", [], typed, Run.objects.all(), labeller)
        run = starting.start_system(order, Judges()).run
        work(until="train-voice").delete()
        tested.append(sessions_in(run, "test"))
        return list(run.material.filter(origin="machine").values_list("session", "clips"))

    assert {clip.session for clip in unlabelled} == {"clean", "hum"}
    assert (sessions_added(None), sessions_added(recogniser.pk)) == ([], [("clean", 3)])
    assert tested[0] == tested[1]
