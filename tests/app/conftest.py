"""Builds run here on the real database and files, with this process as their only worker."""

import pytest

from corpus import builds
from corpus.jobs import queue, sweeper
from corpus.models import Build, Collection, Job, User
from corpus.tallies.recount import miscounts
from review.models import Action
from tests.builders.archive import RIGHTS, snapshot
from tests.builders.saved_build import SavedBuild, stored_rows

HAS_BEGUN = pytest.StashKey[bool]()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call(item):
    item.stash[HAS_BEGUN] = True


@pytest.fixture(autouse=True)
def database(db, home):
    """Whatever a test does, the statistics must still equal a recount when it ends."""
    home.mkdir()
    yield
    assert [fault for one in Collection.objects.all() for fault in miscounts(one)] == []


@pytest.fixture
def owner():
    return User.objects.create(username="owner", is_superuser=True)


@pytest.fixture
def action(owner):
    return Action.objects.create(author=owner)


@pytest.fixture
def worker():
    return sweeper.register("test")


@pytest.fixture
def work(worker):
    """Run waiting jobs until there are none, or the next one is of the kind `until`."""

    def work(until=None):
        while job := Job.objects.filter(state="waiting").order_by("pk").first():
            if job.kind == until:
                return job
            queue.perform(job.pk, worker)
        assert until is None
        return None

    return work


@pytest.fixture
def start(archive, out):
    def start(new_splits=False, folder=None, only="labelled", **flags):
        added = builds.add_archive(folder or archive.path, out, RIGHTS | flags, only)
        return builds.start_build(added, new_splits)

    return start


@pytest.fixture(scope="session")
def saved_builds():
    return {}


@pytest.fixture
def build(start, work, caplog, request, saved_builds, tmp_path, tmp_path_factory):
    """A test's own builds always run.

    The first build of a fixture only sets the scene. It runs once in a module for the same files
    and options, and later tests get a copy. A patch that only some of them make must come after it.
    """

    def run(**options):
        started = start(**options)
        work()
        assert not caplog.text
        started.refresh_from_db()
        return started

    def build(**options):
        if HAS_BEGUN in request.node.stash or stored_rows():
            return run(**options)

        inputs = (request.path, *options.items(), *snapshot(tmp_path).items())
        if inputs in saved_builds:
            saved_builds[inputs].copy_to(tmp_path)
        else:
            store = tmp_path_factory.mktemp("build")
            saved_builds[inputs] = SavedBuild(lambda: run(**options), tmp_path, store)
        return Build.objects.get()

    return build
