"""What a recipe would release, beside what its last version holds."""

from collections import defaultdict
from dataclasses import dataclass, replace

from django.db.models import Sum

from corpus import home
from corpus.models import Archive, Build, Release
from corpus.pipeline.errors import Refusal
from corpus.pipeline.reasons import Reason
from corpus.pipeline.release.recipe import Recipe
from corpus.pipeline.splits import SPLITS
from corpus.pipeline.wording import clock, counted
from corpus.releasing.choosing import choose
from corpus.releasing.orders import latest_version, recipe_of
from corpus.rights.carrying import carry_rights
from corpus.rights.changing import end_embargoes
from corpus.segments.ranks import is_ranked

Place = tuple[str, str, str]  # a language, a subset and a split


@dataclass
class Line:
    ms: int = 0
    clips: int = 0
    earlier_ms: int = 0
    earlier_clips: int = 0

    @property
    def change(self) -> str:
        more_ms, more_clips = self.ms - self.earlier_ms, self.clips - self.earlier_clips
        if not (more_ms or more_clips):
            return "no change"
        sign = "-" if more_ms < 0 else "+"
        return (
            f"{sign}{clock(abs(more_ms))}, {'+' * (more_clips >= 0)}{counted(more_clips, 'clip')}"
        )


@dataclass(frozen=True)
class Contents:
    lines: list[tuple[Place, Line]]
    total: Line
    earlier: Release | None
    left_out: list[tuple[Reason, int]]  # milliseconds of clips that are ready in themselves


def preview(archive: Archive, recipe: Recipe) -> Contents:
    """As the last build left the archive, with the decisions and rights of this moment."""
    if recipe.drop_worst and not is_ranked(archive):
        raise Refusal(
            "No transcript has an alignment score yet, so the worst cannot be left out. Turn the "
            "alignment checks on from the overview, or with --aligner."
        )
    return _as_it_stands(archive, recipe)


def _as_it_stands(archive: Archive, recipe: Recipe) -> Contents:
    end_embargoes()
    carry_rights(archive)
    choice = choose(archive, recipe, home.settings().splits, is_preview=True)

    sums = [
        (part.language, part.subset, choice.split_of(part), part.ms, part.clips)
        for part in choice.parts
    ]
    return _contents(sums, latest_version(archive, recipe), (+choice.left_out).most_common())


def outcome_of(build: Build) -> Contents:
    """What a recipe's build released, with what it left out."""
    now = _as_it_stands(build.archive, recipe_of(build))
    return replace(contents_of(build.release), left_out=now.left_out) if build.release else now


def contents_of(release: Release) -> Contents:
    versions = release.archive.releases.filter(name=release.name, is_private=release.is_private)
    earlier = versions.filter(version__lt=release.version).defer("manifest").order_by("version")
    return _contents(_sums(release), earlier.last(), [])


def _sums(release: Release) -> list[tuple[str, str, str, int, int]]:
    places = release.shards.values_list("language", "subset", "split")
    return list(places.annotate(Sum("ms"), Sum("clips")))


def _contents(
    sums: list[tuple[str, str, str, int, int]],
    earlier: Release | None,
    left_out: list[tuple[Reason, int]],
) -> Contents:
    lines: dict[Place, Line] = defaultdict(Line)
    total = Line()
    for language, subset, split, ms, clips in sums:
        for line in (lines[language, subset, split], total):
            line.ms += ms
            line.clips += clips
    for language, subset, split, ms, clips in _sums(earlier) if earlier else ():
        for line in (lines[language, subset, split], total):
            line.earlier_ms += ms
            line.earlier_clips += clips

    in_order = sorted(lines.items(), key=lambda one: (one[0][:2], SPLITS.index(one[0][2])))
    return Contents(in_order, total, earlier, left_out)
