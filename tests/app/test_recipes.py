import csv
import json

import pytest
from django.urls import reverse

from corpus import builds
from corpus.gates import Role
from corpus.models import Archive, Build, Recording, Release, Segment
from corpus.pipeline.errors import Refusal
from corpus.pipeline.quality.verdict import Quality
from corpus.pipeline.release.recipe import Recipe, checked, with_preset
from corpus.pipeline.release.verifying import verify
from corpus.releasing.previews import preview
from corpus.segments.service import record_quality
from review import editing
from tests.builders.archive import column, released, snapshot
from tests.builders.releasing import PERMISSION, cook, give, member


@pytest.fixture
def main(archive, build):
    archive.session("river/frog")
    archive.session("hills/song")
    archive.sheet(
        {"file": "river/frog.wav", "genre": "story", "licence": "CC BY-SA 4.0"},
        {"file": "hills/song.wav", "genre": "song", "language": "Abui"},
    )
    return build()


@pytest.fixture
def side(tmp_path):
    return tmp_path / "side"


def test_a_recipe_releases_what_it_previews_and_leaves_the_main_folder(main, work, out, side):
    before = snapshot(out)
    asked = {"languages": ("MBOSI", "abz"), "domains": ("narrative",), "min_seconds": 1.7}
    shown = preview(main.archive, checked(Recipe(**asked)))

    built = cook(work, side, **asked)

    assert [(row["source"], row["duration"]) for row in released(side)] == [
        ("river/frog.wav", 1.8),
        ("river/frog.wav", 1.7),
    ]
    assert (shown.total.ms, shown.total.clips) == (3500, 2)
    assert dict(shown.left_out) == {"other_domain": 5100, "other_clips": 1600}
    assert (snapshot(out), Archive.objects.get().out) == (before, str(out))
    assert (built.release.version, built.release.folders, verify(side)) == (2, [str(side)], [])

    assert cook(work, side, **asked).release == built.release
    with pytest.raises(Refusal, match="main release"):
        cook(work, out, **asked)


def test_a_preview_shows_the_difference_from_the_last_version(main, work, action, side):
    first, second = Segment.objects.filter(recording__file__path="river/frog.wav")[:2]
    editing.decide_segment(action, first, True)
    cook(work, side, name="gold", checked_only=True)
    editing.decide_segment(action, second, True)

    shown = preview(main.archive, Recipe(name="gold", checked_only=True))

    assert column(side, "checked") == [True]
    assert (shown.earlier.version, shown.total.change) == (2, "+0:00:02, +1 clip")


def test_the_synthesis_preset_takes_clean_clips_with_that_permission(main, work, side):
    recipe = with_preset(Recipe(min_hours=0.0), "synthesis")
    assert (recipe.min_snr, recipe.min_c50, recipe.only) == (20, 20, "labelled")
    assert cook(work, side, for_synthesis=True, min_snr=20).state == "empty"

    give("river", may_synthesise=True, **PERMISSION)
    starts = Segment.objects.values_list("pk", "start_ms")
    figures = {pk: Quality(30, 20 if start == 500 else 30) for pk, start in starts}
    record_quality(list(Recording.objects.values_list("pk", flat=True)), figures)
    builds.start_recipe(main.archive, recipe, side)
    work()

    [table] = side.glob("quality/*.csv")
    measured = [row["id"] for row in csv.DictReader(table.read_text().splitlines())]
    assert (column(side, "start"), measured) == ([2.6, 5.0], column(side, "id"))
    left_out = preview(main.archive, with_preset(Recipe(), "synthesis")).left_out
    assert dict(left_out) == {"no_synthesis": 5100, "few_hours": 3500, "other_clips": 1600}


def test_a_release_wide_licence_that_conflicts_is_refused_by_name(main, work, side):
    failed = cook(work, side, licence="CC BY-NC 4.0")
    assert "river (CC BY-SA 4.0)" in failed.message
    assert ("hills" in failed.message, side.exists()) == (False, False)

    cook(work, side, licence="CC BY-SA 4.0")
    assert "license: cc-by-sa-4.0" in (side / "README.md").read_text(encoding="utf-8")
    assert set(column(side, "licence")) == {"CC BY-SA 4.0", "CC0"}


def test_a_private_release_holds_closed_material_and_replaces_no_public_one(
    main, work, side, tmp_path
):
    give("river", access="closed")
    cook(work, tmp_path / "public", name="public")

    assert cook(work, side, private=True).release.is_private
    assert set(column(side, "access")) == {"open", "closed"}
    assert json.loads((side / "manifest.json").read_bytes())["not_for_distribution"]
    assert "**Not for distribution.**" in (side / "README.md").read_text(encoding="utf-8")
    with pytest.raises(Refusal, match="public release"):
        cook(work, tmp_path / "public", private=True)


def test_a_rebuild_keeps_the_main_releases_format(main, work, out):
    builds.start_build(main.archive, format="kaldi")
    work()
    cook(work, name="other")
    builds.start_build(main.archive)
    work()

    assert json.loads((out / "manifest.json").read_bytes())["data_format"] == "kaldi"
    assert Release.objects.filter(name="").count() == 1


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"min_seconds": float("nan")}, "must be a number"),
        ({"min_seconds": 3, "max_seconds": 2}, "shorter than the shortest"),
        ({"domains": ("opera",)}, "no domain “opera”"),
        ({"private": True, "licence": "CC0"}, "cannot have a licence"),
    ],
)
def test_a_recipe_that_cannot_be_meant_is_refused(asked, cause):
    with pytest.raises(Refusal, match=cause):
        checked(Recipe(**asked))


def test_an_admin_previews_and_builds_in_the_browser(main, client, owner, work):
    client.force_login(owner)
    address = f"{reverse('recipe')}?languages=abz&only=labelled&preview="

    assert "in 3 clips" in client.get(address).text
    assert "conflicts" in client.post(f"{reverse('recipe')}?licence=CC0").text
    started = client.post(address)
    assert "is being built" in client.post(address).text
    work()

    assert "abz, labelled" in client.get(started.url, follow=True).text


def test_a_steward_can_build_only_privately_from_their_own_collections(main, client, work):
    client.force_login(member("keeper", river=Role.STEWARD, hills=Role.REVIEWER))
    address = f"{reverse('recipe')}?only=labelled"

    assert client.post(f"{address}&collections=hills").status_code == 400
    assert "data-live" in client.post(address, follow=True).text
    work()

    release = Build.objects.latest("pk").release
    assert [one["collection"] for one in release.manifest["collections"]] == ["river"]
    assert "Not for distribution" in client.get(reverse("release", args=[release.pk])).text


def test_a_stopped_recipe_starts_again_as_it_was(main, work, side):
    stopped = builds.start_recipe(main.archive, Recipe(only="labelled", languages=("abz",)), side)
    builds.cancel_build(stopped)

    builds.start_again(stopped)
    work()

    assert set(column(side, "language")) == {"abz"}
