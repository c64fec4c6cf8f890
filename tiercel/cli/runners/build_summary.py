"""What a build prints when it ends: hours in, hours out, and each reason for the difference."""

from collections.abc import Sequence

from django.db.models import Count, F

from corpus import accounting, home
from corpus.catalogue import sheets
from corpus.models import Archive, Build, Release
from corpus.pipeline.splits import MULTI
from corpus.pipeline.subsets import LABELLED
from corpus.pipeline.wording import clock, counted, hours
from corpus.releasing.orders import recipe_of
from corpus.releasing.previews import Contents, outcome_of
from experiments.alignment.standing import WHY_UNJUDGED, held_by_recording, standing_of
from tiercel.cli.terminal import say

_MOST_LISTED = 40
_MOST_REPEATS = 3
_SESSIONS_SHOWN = 4
_NOT_ALIGNED = (
    "No model has compared the transcripts with their sound, so a line with another's text may "
    "be in the release. To hold such lines back, add --aligner default, which needs the `ml` extra."
)


def print_summary(build: Build) -> None:
    archive = build.archive
    recipe = recipe_of(build)

    _print_assumptions(archive)
    print_problems(archive)
    say()
    if recipe.name:
        print_contents(outcome_of(build))
    else:
        _print_account(archive)

    _print_alignment(archive, build.release)
    say()
    for note in build.notes:
        say(f"{note}\n", bold=True)
    if build.release and build.state == Build.State.RELEASED:
        _print_splits(build, build.release)
        is_new = not build.release.builds.filter(pk__lt=build.pk).exists()
        state = "written to" if is_new else "is unchanged, in"
        say(f"Release {build.release.version} {state} {build.order.out}", bold=True)
        if recipe.private:
            say("It is private, and not for distribution.", bold=True)
    else:
        outcome = f"Nothing can be released yet, so no release was written. {build.message}"
        say(outcome.rstrip(), bold=True)


def print_contents(contents: Contents) -> None:
    total, earlier = contents.total, contents.earlier
    say(f"Hours out  {_time(total.ms)}  {counted(total.clips, 'clip')}", bold=True)
    for place, line in contents.lines:
        change = f"  ({line.change})" if earlier else ""
        say(f"  {clock(line.ms):>9}  {' '.join(place)}, {counted(line.clips, 'clip')}{change}")
    say(f"Beside release {earlier.version}: {total.change}." if earlier else "No earlier version.")

    if contents.left_out:
        say("\nClips left out", bold=True)
    for reason, ms in contents.left_out:
        say(f"  {clock(ms):>9}  {reason.label}. {reason.advice}".rstrip())


def _print_account(archive: Archive) -> None:
    account = accounting.account_of(accounting.live_tallies().filter(collection__archive=archive))
    recordings = accounting.present(archive.recordings.all()).count()

    say(f"Hours in   {_time(account.ms_in)}  {counted(recordings, 'recording')}", bold=True)
    ready = account.ready
    say(f"Hours out  {_time(ready.ms)}  {counted(ready.segments, 'clip')}", bold=True)

    for subset, line in account.subsets.items():
        say(f"  {clock(line.ms):>9}  {subset}, {counted(line.segments, 'clip')}")

    if not recordings:
        say(
            "\nClips are cut from recordings, and this folder has none. Build the folder that "
            "holds them too. `tiercel tiers FOLDER` scores annotation files without them."
        )

    if account.left_out:
        say("\nLeft out", bold=True)
    for line in account.left_out:
        count = f"{counted(line.segments, 'segment')} in " if line.segments else ""
        where = f"{count}{counted(line.recordings, 'recording')}"
        page = f" See the {line.reason.page} page of `tiercel serve`." if line.reason.page else ""
        say(f"  {clock(line.ms):>9}  {line.reason.label} ({where})")
        say(f"  {'':>9}  {line.reason.advice}{page}")


def _print_alignment(archive: Archive, release: Release | None) -> None:
    standing = standing_of(archive)
    if not standing.model:
        if release and release.shards.filter(subset=LABELLED).exists():
            say(f"\n{_NOT_ALIGNED}")
        return

    say(f"\nAlignment, by {standing.model}", bold=True)
    say(
        f"  {standing.judged:,} of {counted(standing.lines, 'transcript')} judged; "
        f"{standing.waiting:,} held back for not fitting their sound."
    )
    _print_list(
        [f"{path}: {count}" for path, count in held_by_recording(archive)], "Source quality"
    )

    if names := [f"{one.name} ({one.lines:,})" for one in standing.mostly_unjudged]:
        say(f"  Most could not be judged in {', '.join(names)}. {WHY_UNJUDGED}", bold=True)


def print_problems(archive: Archive) -> None:
    if problems := accounting.file_problems(archive):
        say("\nFiles with problems", bold=True)
        _print_problems_by_cause(problems)


def _print_problems_by_cause(problems: list[tuple[str, str]]) -> None:
    """A common cause is said once, so that it cannot crowd out a rare one."""
    by_cause: dict[str, list[str]] = {}
    for path, cause in problems:
        by_cause.setdefault(cause, []).append(path)
    common = {cause: paths for cause, paths in by_cause.items() if len(paths) > _MOST_REPEATS}

    _print_list([f"{path}: {cause}" for path, cause in problems if cause not in common], "Files")
    for cause, paths in common.items():
        say(f"  Each of these {len(paths):,}: {cause}")
        _print_list(paths, "Files", indent=4)


def _print_assumptions(archive: Archive) -> None:
    recordings = archive.recordings.filter(exclusion="")
    unplaced = recordings.filter(fields__collection="") | recordings.filter(fields__session="")
    places = unplaced.values_list("session__collection__name", "session__name").distinct()

    sessions: dict[str, list[str]] = {}
    for collection, session in sorted(places):
        sessions.setdefault(collection, []).append(session)
    if sessions:
        say("\nCollections and sessions, taken from folder and file names", bold=True)
        _print_list([_collection(name, own) for name, own in sessions.items()], "Recordings")

    if sheet := sheets.untouched(archive):
        say("\nSome recordings lack metadata. Complete this sheet and build again:")
        say(f"  {sheet}")

    if opaque := recordings.exclude(public_source=F("file__path")).count():
        say(
            f"\nThe paths of {counted(opaque, 'recording')} name a participant, so a "
            "release gives them opaque ones. Name those who chose credit in the sheet's "
            "`credited` column."
        )

    flagged = recordings.filter(language_from_flag=True).values_list("session__collection__name")
    covered = sorted(name for name, _ in flagged.annotate(Count("pk")))
    if len(covered) > 1:
        say(
            f"\nWarning: --language {archive.defaults['language']} covers "
            f"{counted(len(covered), 'collection')}: {', '.join(covered[:_MOST_LISTED])}. "
            "If they are not all in that language, give each its own in the sheet.",
            bold=True,
        )


def _print_splits(build: Build, release: Release) -> None:
    if languages := accounting.train_only_languages(release):
        minutes = build.settings.splits.min_dev_minutes
        say(
            f"Train-only, with no dev or test split: {', '.join(languages)}. There is too little "
            f"speech or there are too few sessions for a dev set of {minutes:g} minutes. To "
            f"change that, set min_dev_minutes under [splits] in {home.settings_file()} and "
            "build with --new-splits.\n"
        )
    overlaps = release.manifest.get("speaker_overlap", ())
    if shared := [one["language"] for one in overlaps if one["in_training"]]:
        say(
            f"Some dev or test speakers are also trained on: {', '.join(shared)}. "
            "--speaker-disjoint keeps each to one split.\n"
        )
    unidentified = sum(one["unidentified"] for one in overlaps)
    if unidentified and recipe_of(build).speaker_disjoint:
        say(
            f"{counted(unidentified, 'speaker')} in dev and test cannot be kept apart, being known "
            "only within a session. Name them in the sheet's `speakers` column.\n",
            bold=True,
        )
    if release.shards.filter(split=MULTI, language="und").exists():
        say(
            "Clips of unknown language are in the `multi` split. Name their language in the "
            "metadata, or with --language.\n"
        )


def _collection(name: str, sessions: list[str]) -> str:
    more = ", …" if len(sessions) > _SESSIONS_SHOWN else ""
    shown = ", ".join(sessions[:_SESSIONS_SHOWN])
    return f"{name}: {counted(len(sessions), 'session')} ({shown}{more})"


def _print_list(lines: Sequence[str], page: str, indent: int = 2) -> None:
    shown = list(lines[:_MOST_LISTED])
    if more := len(lines) - len(shown):
        shown.append(f"… and {more:,} more, on the {page} page of `tiercel serve`.")

    for line in shown:
        say(" " * indent + line)


def _time(ms: int) -> str:
    return f"{hours(ms):>8} ({clock(ms)})"
