import multiprocessing

import pytest
import torch
from msgspec.structs import replace

from corpus.pipeline.errors import Refusal
from corpus.pipeline.training.settings import TrainingSettings
from experiments.networks.training.features import FeatureCache
from experiments.networks.training.loop import train
from experiments.networks.training.run_folder import RunFolder
from tests.builders.toy_task import fitted, line_recipe, points

POINTS = points(9)
QUICK = TrainingSettings(steps=12, learning_rate=0.2, dev_checks=4, threads=1)


class Killed(Exception):
    pass


def killing_at(step):
    def watch(progress):
        if progress.step == step:
            raise Killed
        return True

    return watch


def test_the_recipes_length_is_the_default_and_only_the_model_is_left(tmp_path):
    progress = train(line_recipe(), POINTS, [], tmp_path, replace(QUICK, steps=None))

    assert (progress.steps, progress.best_step, progress.best_error) == (25 * 3, 75, None)
    assert fitted(tmp_path) == pytest.approx((3, 0), abs=0.1)
    assert {path.name for path in tmp_path.iterdir()} == {"model", "inputs.txt", "progress.json"}


def test_a_killed_run_goes_on_from_its_checkpoint_to_the_same_result(tmp_path):
    recipe, steps = line_recipe(dropout=0.5), []
    whole = train(recipe, POINTS, POINTS, tmp_path / "whole", QUICK)

    with pytest.raises(Killed):
        train(recipe, POINTS, POINTS, tmp_path, QUICK, watch=killing_at(8))
    (tmp_path / "training" / "state.partial").write_bytes(b"half a checkpoint")
    torch.rand(1)  # as another job would
    resumed = train(
        recipe, POINTS, POINTS, tmp_path, QUICK, watch=lambda one: not steps.append(one.step)
    )

    assert steps == [7, 8, 9, 10, 11, 12]
    assert resumed.curve == whole.curve
    assert fitted(tmp_path) == fitted(tmp_path / "whole")


def test_another_seed_gives_another_result(tmp_path):
    for seed in (0, 1):
        train(line_recipe(), POINTS, [], tmp_path / str(seed), replace(QUICK, seed=seed))

    assert fitted(tmp_path / "0") != fitted(tmp_path / "1")


def test_the_watcher_can_stop_it_and_a_finished_run_is_not_run_again(tmp_path):
    stopped = train(line_recipe(), POINTS, [], tmp_path, QUICK, watch=lambda one: one.step < 5)
    finished = train(line_recipe(), POINTS, [], tmp_path, QUICK, watch=killing_at(5))

    assert (stopped.step, stopped.is_finished, finished.is_finished) == (5, False, True)
    assert train(line_recipe(room=0), POINTS, [], tmp_path, QUICK) == finished


def test_what_was_learned_from_a_withdrawn_clip_is_forgotten(tmp_path):
    train(line_recipe(), POINTS, POINTS, tmp_path, QUICK, watch=lambda one: one.step < 7)
    cached = tmp_path / "training" / "features" / "clip.npy"
    cached.touch()

    progress = train(line_recipe(), POINTS[1:], POINTS, tmp_path, QUICK, seconds=0)

    assert (progress.step, progress.best_step, cached.exists()) == (1, 0, False)


def test_the_weights_that_did_best_on_dev_are_kept(tmp_path):
    dev = points(9, slope=2)

    progress = train(line_recipe(), POINTS, dev, tmp_path, QUICK)

    errors = {one.step: one.dev_error for one in progress.curve if one.dev_error is not None}
    slope, intercept = fitted(tmp_path)
    error = sum(abs((slope - 2) * float(one.id) + intercept) for one in dev) / len(dev)
    assert (list(errors), progress.best_step) == ([3, 6, 9, 12], 6)
    assert error == pytest.approx(errors[6], abs=1e-3)
    assert errors[6] < errors[12]


def test_the_starting_weights_are_kept_if_training_only_makes_dev_worse(tmp_path):
    misleading, dev = points(9, slope=50), points(9, slope=-3)
    train(line_recipe(), misleading, [], tmp_path / "start", replace(QUICK, learning_rate=1e-9))

    train(line_recipe(), misleading, dev, tmp_path, QUICK, watch=lambda one: one.step < 5)
    progress = train(line_recipe(), misleading, dev, tmp_path, QUICK)

    assert (progress.step, progress.best_step) == (12, 0)
    assert progress.best_error < min(one.dev_error for one in progress.curve if one.dev_error)
    assert fitted(tmp_path) == pytest.approx(fitted(tmp_path / "start"), abs=1e-6)


def test_a_batch_that_does_not_fit_in_memory_is_split_with_the_same_result(tmp_path):
    train(line_recipe(), POINTS, [], tmp_path / "roomy", QUICK)
    train(line_recipe(room=1), POINTS, [], tmp_path, QUICK, seconds=0)
    limit = RunFolder(tmp_path).pass_limit()
    train(line_recipe(room=1), POINTS, [], tmp_path, QUICK)

    assert limit <= 3
    assert fitted(tmp_path) == pytest.approx(fitted(tmp_path / "roomy"), abs=1e-5)


def test_a_model_that_never_fits_in_memory_is_refused(tmp_path):
    with pytest.raises(Refusal, match="too little memory"):
        train(line_recipe(room=0), POINTS, [], tmp_path, QUICK)


def test_a_loss_that_is_no_number_is_refused(tmp_path):
    with pytest.raises(Refusal, match="stopped being a number at step 1"):
        train(line_recipe(), points(4, slope=1e30), [], tmp_path, QUICK)


def test_two_processes_learn_what_one_does_even_when_one_has_no_clip(tmp_path):
    settings, steps = replace(QUICK, batch_size=2), []  # of nine clips, so one batch has one
    alone = train(line_recipe(), POINTS, POINTS, tmp_path / "alone", settings)

    together = train(
        line_recipe(),
        POINTS,
        POINTS,
        tmp_path,
        replace(settings, processes=2),
        device="cpu",
        watch=lambda one: not steps.append((one.step, len(multiprocessing.active_children()))),
    )

    assert steps == [(step, 2) for step in range(1, 13)]
    assert [one.loss for one in together.curve] == pytest.approx(
        [one.loss for one in alone.curve], rel=1e-4
    )
    assert together.best_error == pytest.approx(alone.best_error, abs=1e-3)
    assert fitted(tmp_path) == pytest.approx(fitted(tmp_path / "alone"), abs=1e-5)
    assert multiprocessing.active_children() == []


def test_the_cache_keeps_what_fits_and_works_out_the_rest_again(tmp_path):
    cache, asked = FeatureCache(tmp_path, most_bytes=60), []

    for name in "abab":
        features = cache.get(name, lambda name=name: asked.append(name) or torch.ones(10))

    assert asked == ["a", "b", "b"]
    assert features.tolist() == [1] * 10


def test_a_cached_file_that_was_cut_short_is_made_again(tmp_path):
    cache = FeatureCache(tmp_path, most_bytes=1000)
    cache.get("a", lambda: torch.ones(10))
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:-8])

    assert cache.get("a", lambda: torch.ones(10)).tolist() == [1] * 10
