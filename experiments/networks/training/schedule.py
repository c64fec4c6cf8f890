"""The learning rate warms up, holds and decays."""

from corpus.pipeline.training.settings import TrainingSettings


def rate_factor(step: int, steps: int, settings: TrainingSettings) -> float:
    """The share of the full rate at a step, counted from 0. Both slopes are straight."""
    warmed = settings.warm_up_share * steps
    held = warmed + settings.hold_share * steps
    if step < warmed:
        return settings.start_factor + (1 - settings.start_factor) * step / warmed
    if step <= held:
        return 1.0
    return 1 + (settings.end_factor - 1) * (step - held) / (steps - 1 - held)


def check_steps(steps: int, checks: int) -> set[int]:
    """Evenly spaced, counted from 1, and ending with the last."""
    checks = min(checks, steps)
    return {steps * number // checks for number in range(1, checks + 1)}
