"""Probes as runs: with real jobs and networks, on a tiny random encoder."""

from dataclasses import replace

import msgspec
import pytest
from django.urls import reverse

from corpus import integrity
from corpus.jobs import queue
from corpus.models import Release
from corpus.pipeline.errors import Refusal
from corpus.pipeline.scoring.errors import Errors
from corpus.pipeline.scoring.rates import Scored, summarise
from corpus.removal import holds, upholding
from corpus.removal.naming import Named
from experiments.probing import starting, tables
from experiments.probing.choosing import ONE_LANGUAGE
from experiments.runs import gate
from experiments.runs.comparisons import compare_runs
from experiments.runs.models import Line, Run
from experiments.runs.sources import Source
from experiments.runs.starting import resume, start_run
from tests.builders.probes import QUICK
from tests.builders.recognisers import tiny_ctc
from tests.builders.runs import record, sessions_in


@pytest.fixture
def probe(owner, archive, build):
    """The archive has five sessions. The last two are in another language, if there are two."""

    def probe(*encoders, languages=1, **asked):
        if not Release.objects.exists():
            record(archive)
            codes = ["mdw"] * 3 + ["haw" if languages == 2 else "mdw"] * 2
            rows = zip("abcde", codes, strict=True)
            archive.sheet(*({"file": f"tales/{one}.wav", "iso639_3": code} for one, code in rows))
            build()
        asked = starting.Asked(encoders, **{"settings": QUICK} | asked)
        return starting.start(owner, Release.objects.get(), asked)

    return probe


def all_tables():
    return list(map(tables.table_of, tables.comparable_groups(Run.objects.all())))


def hold_on(run, split, **stretch):
    return Named(recording=f"tales/{sessions_in(run, split)[0]}.wav", **stretch).holds()


def test_an_encoder_is_set_beside_the_filterbank_on_all_four_tasks(
    probe, work, tmp_path, client, owner
):
    encoder = tiny_ctc(tmp_path / "tiny")
    own, baseline = probe(encoder, languages=2)
    work()

    [table] = all_tables()
    assert {row.encoder for row in table.rows} == {"tiny", "filterbank"}
    assert (len(table.measures), table.languages) == (5, ["haw", "mdw"])
    assert "Less than 10 min to train on, so all of it is used: haw (0:00:0" in table.notes[0]
    assert (table.settings["steps"], "learning_rate" in table.settings) == (2, False)

    own.refresh_from_db()
    assert (own.progress.step, len(own.files), list(own.work_folder.rglob("*.npy"))) == (10, 10, [])
    named = Line.objects.filter(evaluation__run=own, evaluation__part="Joint errors")
    assert set(named.values_list("reference", "chars")) == {("haw", 1), ("mdw", 1)}

    client.force_login(owner)
    for page in (reverse("probes"), reverse("run", args=[own.pk])):
        assert "Language ID accuracy" in client.get(page).text
    wrong = client.get(reverse("run-result", args=[own.pk, named[0].evaluation_id])).text
    assert ("Wrong language" in wrong, "CER" in wrong) == (True, False)
    assert "| Joint CER |" in client.get(reverse("run-model", args=[own.pk])).text
    assert client.get("/api/v1/probes/").json()["results"][0]["size"] == "10 min"

    assert gate.why_unusable(own) == "It is a probe, not a recogniser."
    with pytest.raises(Refusal, match="is a probe, not a recogniser"):
        compare_runs([own, baseline])

    assert probe(encoder, "Filterbank") == [own, baseline]
    tiny_ctc(tmp_path / "tiny", num_hidden_layers=1)
    assert [run.pk for run in probe(encoder)] == [baseline.pk + 1, baseline.pk]


def test_one_language_has_one_task_and_other_clips_have_another_table(probe, work):
    with pytest.raises(Refusal, match="needs at least two languages, and there is only mdw"):
        probe(tasks=["language-id"])
    with pytest.raises(Refusal, match="`frozen_layers` is a setting of fine-tuning"):
        probe(settings={"frozen_layers": "2"})

    [few] = probe(size="0.05min")
    [every] = probe()
    work()

    trained = [sum(one.clips for one in run.material.filter(split="train")) for run in (few, every)]
    assert trained == [2, 9]
    assert [(one.size, one.measures, one.notes[0]) for one in all_tables()] == [
        ("10 min", ["monolingual-cer"], ONE_LANGUAGE),
        ("0.05 min", ["monolingual-cer"], ONE_LANGUAGE),
    ]


def test_a_probe_in_many_slices_with_a_hold_between_ends_as_one_that_ran_through(probe, work):
    [whole] = probe(languages=2, tasks=["mono"])
    work()
    asked = starting.Asked([], tasks=["mono"], settings=QUICK)
    [order] = starting.orders_for(Source(Release.objects.get()), asked, Run.objects.all())
    sliced = start_run(replace(order, slice_seconds=1e-6))
    work(until="train-probes")

    hold = holds.place(hold_on(sliced, "train")[0], is_confirmed=True)
    work()
    assert Run.objects.get(pk=sliced.pk).state == "failed"

    holds.lift(hold)
    resume(Run.objects.get(pk=sliced.pk))
    work()
    assert Run.objects.get(pk=sliced.pk).files == Run.objects.get(pk=whole.pk).files != {}


def test_a_removal_withdraws_a_probe_and_takes_the_states_of_one_that_is_learning(
    probe, work, worker
):
    [finished] = probe()
    work()
    [learning] = probe(settings=QUICK | {"seed": 1})
    Run.objects.filter(pk=learning.pk).update(slice_seconds=1e-6)
    queue.perform(work(until="train-probes").pk, worker)
    assert list(learning.work_folder.rglob("*.npy"))

    upholding.uphold(hold_on(finished, "train"), "They asked", None, by_job=False)

    assert list(learning.work_folder.rglob("*.npy")) == []
    assert (Run.objects.get(pk=finished.pk).state, all_tables()) == ("withdrawn", [])

    work()
    lines = Line.objects.filter(evaluation__run=learning)
    assert lines.count() == 3
    upholding.uphold(
        hold_on(learning, "test", start="0", end="2"), "They asked", None, by_job=False
    )

    assert (lines.count(), len(all_tables())) == (2, 1)
    assert [found for _, found in integrity.examine() if found and "run" in found[0].lower()] == []


def test_an_earlier_filterbank_that_did_a_hair_better_sets_no_scale(db):
    for model, errors in (("filterbank", 499), ("example/poor", 600), ("filterbank", 500)):
        run = Run.objects.create(task="probe", model=model, options={"minutes": 10})
        scores = summarise([Scored("a", "mdw", "", "", Errors(errors, 1000, 1, 1))])
        summary = msgspec.to_builtins(scores)
        run.evaluations.create(part="One-language CER", is_complete=True, summary=summary)

    table = tables.table_of(list(Run.objects.order_by("-pk")))

    assert ([row.score for row in table.rows], table.scored_on) == ([None] * 3, [])
