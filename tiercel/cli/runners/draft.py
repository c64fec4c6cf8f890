"""`tiercel draft` and `tiercel train pseudo-labels`: order the work, see it through, report."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from corpus.pipeline.errors import Refusal
from corpus.pipeline.text import fold
from corpus.pipeline.wording import clock, counted
from experiments import extra
from tiercel.cli.runners.train import one_worker, see_through
from tiercel.cli.terminal import say
from tiercel.crew import Crew

if TYPE_CHECKING:
    from corpus.models import Language
    from experiments.drafts.models import Drafting
    from experiments.drafts.results import TrialReport

_POLL_SECONDS = 0.25


def run_drafting(
    name: str,
    model: str,
    changes: Mapping[str, str],
    number: int | None,
    out: Path | None,
    as_json: bool,
) -> None:
    extra.require("Drafting")
    with one_worker() as crew:
        from experiments.drafts import ordering
        from experiments.runs import keeping
        from review.permissions import owner
        from tiercel.cli.runners.runs import run_numbered

        language, out = _language_named(name), out and out.expanduser().resolve()
        if out:
            keeping.check_out(out)

        if number:
            drafting = ordering.start_drafting(owner(), language, run_numbered(number))
        else:
            folder = Path(model).expanduser()
            model = str(folder.resolve()) if model and folder.is_dir() else model
            drafting = ordering.start_loop(owner(), language, model, changes)

        try:
            _follow(drafting, crew)
        except KeyboardInterrupt:
            drafting.refresh_from_db()
            ordering.stop(drafting)
            raise
    _print_drafts(drafting, out, as_json)


def run_trial(
    number: int,
    percents: Sequence[int],
    changes: Mapping[str, str],
    is_continued: bool,
    as_json: bool,
) -> None:
    extra.require("Training")
    with one_worker() as crew:
        from experiments.drafts import results, trials
        from review.permissions import owner
        from tiercel.cli.runners.run_summary import print_json
        from tiercel.cli.runners.runs import run_numbered

        trial = trials.start_trial(owner(), run_numbered(number), percents, changes, is_continued)
        try:
            see_through(trial.build, crew)
            for build in trials.builds_of(trial)[1:]:
                say(build.title, bold=True, err=True)
                see_through(build, crew)
        except (KeyboardInterrupt, Refusal):
            trials.stop_trial(trial)
            raise

    report = results.report_on(trial)
    return print_json(report) if as_json else _print_trial(report)


def _language_named(name: str) -> "Language":
    from corpus.models import Language
    from corpus.pipeline.languages import other_names

    held = Language.objects.filter(recordings__exclusion="").distinct().order_by("code")
    wanted = fold(name.strip())
    called = held.values_list("pk", "name", "glottocode", "recordings__language_name")
    ids = {pk for pk, *names in called if wanted in map(fold, filter(None, names))}
    ids = ids or {one.pk for one in held if wanted in map(fold, other_names(one.code))}
    found = list(held.filter(code__iexact=name.strip()) or held.filter(pk__in=ids))
    if len(found) == 1:
        return found[0]

    codes = ", ".join(one.code for one in (found or held)[:20]) or "none. Build an archive first"
    cause = "several languages called" if found else "no language"
    raise Refusal(f"This home has {cause} “{name}”. Its codes: {codes}.")


def _follow(drafting: "Drafting", crew: Crew) -> None:
    """If a build that it waits for fails, its own says why."""
    from corpus import builds
    from experiments.drafts import progress

    while not builds.has_ended(drafting.build):
        drafting.build.refresh_from_db()
        awaited, phase = drafting.build.after, progress.standing_of(drafting).phase
        if awaited and not builds.has_ended(awaited):
            say(progress.PHASES[phase], bold=True, err=True)
            with suppress(Refusal):
                see_through(awaited, crew)
        elif phase == progress.DRAFTING:
            break
        crew.tend()
        time.sleep(_POLL_SECONDS)
    see_through(drafting.build, crew)


def _print_drafts(drafting: "Drafting", out: Path | None, as_json: bool) -> None:
    from corpus.gates import visible_to
    from experiments.drafts import elan, selectors
    from experiments.runs.reports import summary_of
    from tiercel.cli.runners.run_summary import print_json

    drafting.refresh_from_db()
    assert drafting.run
    code, cer = drafting.language.code, summary_of(drafting.run).cer_after
    recordings = selectors.drafted_recordings(drafting.language, visible_to(drafting.author))
    drafts, drafted = selectors.waiting_in(recordings).count(), recordings.count()
    files = [str(path) for path in elan.write_files(recordings, out)] if out else []
    if as_json:
        counts = {"recordings": drafted, "drafts": drafts, "files": files}
        print_json({"language": code, "run": drafting.run.pk, "cer": cer, **counts})
        return

    if cer is not None:
        say(f"{drafting.run.title} has a character error rate of {cer:.1%} in its test.")
    say(f"To correct: {counted(drafts, 'machine draft')} in {counted(drafted, 'recording')}.")
    say(f"Run `tiercel serve`, and open /languages/{code}/drafts/.")
    if out:
        say(f"Their ELAN files are in {out}.")


def _print_trial(report: "TrialReport") -> None:
    say(f"{counted(report.labels, 'pseudo-label')}, tested on {counted(report.test_clips, 'clip')}")
    say(f"{'Kept':>5} {'Run':>5} {'Clips':>7} {'Speech':>9} {'CER':>7}  Change (95% interval)")
    for one in report.shares:
        cer = f"{one.cer.value:.1%}" if one.cer else one.state
        change = one.change
        moved = f"{change.value:+.1%} ({change.low:+.1%} to {change.high:+.1%})" if change else ""
        line = (
            f"{one.percent:>4}% {one.run_id or '':>5} {one.clips:>7,} {clock(one.ms):>9} {cer:>7}"
        )
        say(f"{line}  {moved}".rstrip())
