"""The endpoints of runs. The release holds a collection that only the owner has a role on."""

from pathlib import Path

from corpus.models import Archive, Release, User
from experiments.runs import downloads, outside
from experiments.runs.sources import Source
from tests.builders.endpoints import OWNER, SIGNED_IN
from tests.builders.runs import finished_run
from tests.builders.sound import tone, write_sound

_NAMES = """
    start_run list_test_clips score_system get_run pause_run stop_run resume_run delete_run
    list_scored_lines compare_run start_outside_test get_model_card delete_trained_model
    accept_model_terms get_model_file"""
LEAST_FOR = dict.fromkeys(_NAMES.split(), OWNER) | {"list_runs": SIGNED_IN}


def add_run(places):
    if "runs" not in places.ids:
        run = finished_run(name="A secret run", languages=["mdw"])
        downloads.accept_terms(run, User.objects.get(username="owner"))
        places.ids |= {"runs": run.pk, "results": run.evaluations.get(is_before=False).pk}


def bodies(places):
    add_run(places)
    elsewhere = Path(Archive.objects.get().path).with_name("elsewhere")
    write_sound(elsewhere / "one.wav", tone(0.1))
    (elsewhere / "one.txt").write_text("ngá", encoding="utf-8")

    clip = outside.clips_to_transcribe(Source(Release.objects.get()))[0]
    return {
        "start_run": {"model": "example/tiny"},
        "score_system": {"system": "Theirs", "hypotheses": {clip.id: "ngá"}},
        "start_outside_test": {"place": str(elsewhere)},
        "accept_model_terms": {"terms": "accepted"},
    }
