import os
import subprocess
import sys
from datetime import timedelta

import pytest
from django.utils import timezone

from corpus import accounting, builds, cache
from corpus.jobs import queue, sweeper
from corpus.models import Job, SourceFile, Worker
from corpus.stages import cut, read, scan
from tests.builders.archive import column


def claim(job, worker):
    Job.objects.filter(pk=job.pk).update(
        state="running", worker=worker, tries=1, started_at=timezone.now()
    )


def sent():
    ids = []
    sweeper.dispatch(lambda job_id, queue_name: ids.append(job_id))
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

    assert sent() == [job.pk]


@pytest.mark.parametrize("trouble", ["died", "silent", "overdue"])
def test_a_job_is_taken_back_from_a_worker_in_trouble(archive, start, worker, trouble):
    archive.session("frog")
    job = start().jobs.get()
    claim(job, worker)
    sweeper.sweep()
    assert Job.objects.get().state == "running"

    long_ago = timezone.now() - timedelta(days=1)
    if trouble == "died":
        with subprocess.Popen([sys.executable, "-c", ""]) as ended:
            Worker.objects.update(pid=ended.pid)
    elif trouble == "silent":
        Worker.objects.update(seen_at=long_ago)
    else:
        Job.objects.update(started_at=long_ago)
    sweeper.sweep()

    assert Job.objects.get().state == "waiting"
    assert not sweeper.beat(worker)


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


def test_the_cache_drops_its_least_recently_used_copies(monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 250)
    for age, name in enumerate(["used", "old", "newer", "newest"]):
        copy = cache.stem_for(name).with_suffix(".pcm")
        copy.write_bytes(bytes(100))
        os.utime(copy, (age, age))

    folder = cache.stem_for("used").parent
    cache.trim_now_and_then()

    assert sorted(path.stem for path in folder.iterdir()) == ["newest", "used"]
