import os
from datetime import timedelta

import pytest
from django.utils import timezone

from corpus import accounting, builds, cache
from corpus.jobs import control, queue, status, sweeper
from corpus.models import Job, Segment, SourceFile, Worker
from corpus.stages import cut, read, scan
from review import editing
from tests.builders.archive import column


def claim(job, worker):
    Job.objects.filter(pk=job.pk).update(
        state="running", worker=worker, tries=1, started_at=timezone.now()
    )


def sent(idle_on=("cpu",)):
    ids = []
    sweeper.dispatch(lambda job_id, queue_name: ids.append(job_id), idle_on)
    return ids


def test_a_job_delivered_twice_runs_once(archive, start, worker):
    archive.session("frog")
    job = start().jobs.get()

    queue.perform(job.pk, worker)
    queue.perform(job.pk, worker)

    assert Job.objects.get(pk=job.pk).tries == 1
    assert Job.objects.filter(kind="read").count() == 1


def test_a_lost_message_is_sent_again(archive, start, worker):
    archive.session("frog")
    job = start().jobs.get()
    assert (sent(), sent()) == ([job.pk], [])

    Job.objects.update(sent_at=timezone.now() - 2 * sweeper.RESEND_AFTER)

    assert (sent(idle_on=()), sent()) == ([], [job.pk])


@pytest.mark.parametrize("trouble", ["died", "silent", "overdue"])
def test_a_job_is_taken_back_from_a_worker_in_trouble(archive, start, worker, trouble):
    archive.session("frog")
    job = start().jobs.get()
    claim(job, worker)
    sweeper.sweep()
    assert Job.objects.get().state == "running"

    long_ago = timezone.now() - timedelta(days=1)
    if trouble == "died":
        Worker.objects.update(name="one that holds no lock")
    elif trouble == "silent":
        Worker.objects.update(seen_at=long_ago, doubted_at=long_ago)
    else:
        Job.objects.update(started_at=long_ago)
    sweeper.sweep()

    assert Job.objects.get().state == "waiting"
    assert not sweeper.beat(worker)


def test_a_worker_that_was_silent_through_an_outage_can_still_answer(archive, start, worker):
    archive.session("frog")
    claim(start().jobs.get(), worker)
    Worker.objects.update(seen_at=timezone.now() - timedelta(days=1))

    sweeper.sweep()
    assert Worker.objects.get().doubted_at
    assert sweeper.beat(worker)
    sweeper.sweep()

    assert (Job.objects.get().state, Worker.objects.get().doubted_at) == ("running", None)


def test_stopping_workers_never_counts_against_their_jobs(archive, start, work):
    archive.session("frog")
    build = start()
    for number in range(queue.MAX_TRIES + 1):
        stopped = sweeper.register(f"stopped-{number}")
        claim(build.jobs.get(), stopped)
        sweeper.dismiss(stopped)

    work()

    build.refresh_from_db()
    assert (build.state, status.failures()) == ("released", [])


def test_each_queue_is_fed_and_the_cpu_stands_in_for_a_missing_gpu(archive, start, worker):
    archive.session("frog")
    build = start()
    build.jobs.all().delete()
    queue.enqueue(build, "diarize", [[1], [2], [3]])
    queue.enqueue(build, "read", [[4], [5]])

    def routes():
        found = {}
        Job.objects.update(sent_at=None)
        sweeper.dispatch(lambda pk, name: found.update({Job.objects.get(pk=pk).items[0]: name}))
        return found

    assert routes() == {1: "cpu", 4: "cpu"}
    sweeper.register("card", "cuda", ["gpu"])
    assert routes() == {1: "gpu", 4: "cpu"}


def test_a_paused_build_finishes_what_is_running_and_starts_no_more(
    archive, start, work, worker, out, monkeypatch
):
    archive.session("frog")
    build, walk = start(), scan.walk

    def paused_meanwhile(*arguments, **options):
        control.pause(build)
        return walk(*arguments, **options)

    monkeypatch.setattr(scan, "walk", paused_meanwhile)
    work()
    assert dict(build.jobs.values_list("kind", "state")) == {"scan": "done", "read": "paused"}
    assert sent() == []

    control.resume(build)
    work()
    assert len(column(out, "text")) == 3


def test_time_left_comes_from_finished_jobs_and_listening_workers(archive, start, worker):
    archive.session("frog")
    build = start()
    queue.enqueue(build, "cut", [[number] for number in range(12)])
    done = list(build.jobs.filter(kind="cut").values_list("pk", flat=True)[:2])
    Job.objects.filter(pk__in=done).update(state="done", seconds=30)

    paces = status.paces(build, [worker, sweeper.register("second")])

    assert paces == [status.Pace("Cutting clips", jobs_left=10, jobs_a_minute=4, ms_left=150_000)]


def test_a_result_is_dropped_if_its_lease_was_lost(archive, start, worker, monkeypatch):
    archive.session("frog")
    build = start()
    walk = scan.walk

    def cancelled_meanwhile(*arguments, **options):
        builds.cancel_build(build)
        return walk(*arguments, **options)

    monkeypatch.setattr(scan, "walk", cancelled_meanwhile)
    queue.perform(build.jobs.get().pk, worker)

    assert not SourceFile.objects.exists()


@pytest.mark.parametrize("stage", ["read", "cut"])
def test_a_file_that_always_crashes_is_set_aside(
    archive, start, work, out, monkeypatch, caplog, stage
):
    for stem in ("frog", "poison", "dog"):
        archive.session(stem)
    module, name = {"read": (read, "_facts"), "cut": (cut, "audio_of")}[stage]
    original = getattr(module, name)

    def crashing(file, *arguments):
        if file.path == "poison.wav":
            raise ValueError("secret" + " words")
        return original(file, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(module, name, crashing)
        build = start()
        work()

    assert set(column(out, "source")) == {"dog.wav", "frog.wav"}
    assert "failed 3 times" in dict(accounting.file_problems(build.archive))["poison.wav"]
    assert "ValueError" in caplog.text
    assert "secret words" not in caplog.text

    start()
    work()
    assert "poison.wav" in column(out, "source")


def test_a_later_build_reuses_what_an_unfinished_one_did(archive, start, work, build):
    archive.session("frog")
    first = start()
    work(until="cut")

    second = build()

    first.refresh_from_db()
    assert (first.state, second.state) == ("cancelled", "released")
    assert not second.jobs.filter(kind__in=["read", "segment", "listen"]).exists()


def test_the_cache_drops_its_least_recently_used_copies(settings):
    settings.CACHE_BYTES = 250
    for age, name in enumerate(["used", "old", "newer", "newest"]):
        copy = cache.stem_for(name).with_suffix(".pcm")
        copy.write_bytes(bytes(100))
        os.utime(copy, (age, age))

    folder = cache.stem_for("used").parent
    cache.trim_now_and_then()

    assert sorted(path.stem for path in folder.iterdir()) == ["newest", "used"]


def test_batches_are_smaller_while_people_are_deciding(archive, build, action):
    archive.session("frog")
    build()

    def sizes():
        return [len(batch) for batch in queue.batched([(0, 0)] * 100, 1)]

    assert sizes() == [100]
    editing.decide_segment(action, Segment.objects.first(), False)
    assert sizes() == [20] * 5
