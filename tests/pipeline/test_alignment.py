from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.alignment import outliers, viterbi
from corpus.pipeline.alignment.emissions import Emissions, Spelling
from corpus.pipeline.alignment.scores import LineScore, fit, score_line
from corpus.pipeline.alignment.settings import AlignmentSettings
from corpus.pipeline.alignment.store import stored_frames
from corpus.pipeline.alignment.windows import Windows
from corpus.pipeline.spans import Span

texts = st.lists(st.integers(1, 2), max_size=4).map(lambda one: np.array(one, np.int16))
seeds = st.integers(0, 10_000)


def noise(frames, seed, columns=3):
    return np.log(np.random.default_rng(seed).dirichlet(np.ones(columns), frames)).astype("f")


def spoken(tokens, columns=12):
    """Each token is heard in the second of its three frames."""
    rows = np.full((3 * len(tokens), columns), -8, np.float32)
    heard = np.zeros(len(rows), int)
    heard[1::3] = tokens
    rows[np.arange(len(rows)), heard] = 0
    return rows


def sentence(seed, length=24):
    return np.random.default_rng(seed).integers(1, 12, length).astype(np.int16)


@given(st.lists(texts, min_size=1, max_size=3), st.integers(1, 6), seeds)
def test_a_likelihood_is_that_of_the_best_of_all_paths(several, frames, seed):
    rows, best = noise(frames, seed), {}
    for path in product(range(3), repeat=frames):
        text = tuple(token for token, _ in groupby(path) if token)
        best[text] = max(best.get(text, -np.inf), rows[np.arange(frames), path].sum())

    wanted = [best.get(tuple(text), -np.inf) for text in several]
    assert viterbi.likelihoods(rows, several).tolist() == pytest.approx(wanted, abs=1e-4)


@given(texts, st.integers(1, 40), seeds, st.sampled_from([1, 1 << 22]))
def test_an_alignment_is_the_best_path_however_little_is_kept(text, frames, seed, cells):
    rows = noise(frames, seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(viterbi, "_KEPT_CELLS", cells)
        found = viterbi.align(rows, text)

    [best] = viterbi.likelihoods(rows, [text])
    assert (found is None) == (best == -np.inf)
    if found:
        path = np.zeros(frames, int)
        for token, start, end in zip(text, found.starts, found.ends, strict=True):
            path[start:end] = token
        assert [token for token, _ in groupby(path) if token] == text.tolist()
        assert rows[np.arange(frames), path].sum() == pytest.approx(best, abs=1e-3)


def test_a_word_runs_from_its_first_token_to_its_last():
    tokens = np.array([3, 4, 5], np.int16)
    emissions = Emissions(spoken(tokens), 1000, 20)
    spelling = Spelling(("ab", "(.)", "c"), tokens, np.array([0, 0, 2]))

    spans = viterbi.word_spans(emissions, spelling, viterbi.align(emissions.log_probs, tokens))
    assert spans == {0: Span(1020, 1100), 2: Span(1140, 1160)}


@pytest.mark.parametrize(
    "others",
    [[sentence(n) for n in range(9)], [], [sentence(0)] * 50, [sentence(0)[:-1], sentence(1)]],
    ids=["a story", "the only line", "repeated", "nearly repeated"],
)
def test_only_the_right_text_beats_its_rivals(others):
    rows = spoken(sentence(0))
    assert fit(rows, sentence(0), others) > 4
    assert abs(fit(rows, sentence(99), others)) < 2.4


def test_the_worst_stretch_is_where_the_text_goes_wrong():
    said = sentence(0, 40)
    written = np.concatenate([said[:20], said[20:30] % 11 + 1, said[30:]])
    score = score_line(Emissions(spoken(said), 0, 20), Spelling((), written, written), [])

    assert score.worst_frames < -1.5
    assert score.worst_start_ms == pytest.approx(1200, abs=150)


def test_a_text_that_cannot_be_spelt_has_no_score_and_one_too_long_has_the_worst():
    emissions, text = Emissions(spoken(sentence(0, 3)), 0, 20), sentence(1)
    assert score_line(emissions, Spelling((), text[:2], text[:2], 0.8), []) == LineScore(0)
    assert score_line(emissions, Spelling((), text, text), []) == LineScore(24, 0, -30)


def held(right, wrong, length=25.0, strength=1.3):
    """The shares of the right lines and of the wrong ones that are held back."""
    chance, usual = np.random.default_rng(0), strength * length**0.5
    fits = np.r_[chance.normal(usual, max(1, usual / 4), right), chance.normal(0, 1, wrong)]
    lengths = np.full(len(fits), length)

    norm = outliers.norm_of(fits, lengths)
    is_held = fits < (norm.bars(lengths, AlignmentSettings()) if norm else -np.inf)
    return is_held[:right].sum() / max(1, right), is_held[right:].sum() / max(1, wrong)


@pytest.mark.parametrize(("right", "wrong"), [(950, 50), (250, 750), (10, 1)])
def test_wrong_lines_are_held_back_whatever_their_share(right, wrong):
    false_alarms, found = held(right, wrong)
    assert false_alarms <= 0.02 and found >= 0.95


@pytest.mark.parametrize(
    "language",
    [{"length": 3.0}, {"strength": 0.3}, {"strength": 0.0}, {"right": 2}],
    ids=["single words", "heard badly", "not heard at all", "too few"],
)
def test_right_lines_pass_where_the_model_cannot_tell(language):
    assert held(**{"right": 1000, "wrong": 0} | language)[0] <= 0.02


def test_in_a_recording_that_is_mostly_wrong_only_clear_lines_pass():
    fits = np.array([0, 1, -1, 0.5, 0, 0, 3, 7])
    is_held, is_doubtful = outliers.held_back(fits, np.full(8, 2.4))
    assert (is_held.tolist(), is_doubtful) == ([True] * 7 + [False], True)


@given(st.lists(st.integers(0, 9), min_size=1, max_size=60))
def test_a_cut_takes_no_more_than_its_share_rounded_up(values):
    figures = np.array(values, float)
    ranks = np.array(outliers.ranks_by(outliers.cuts_of(figures), figures))
    no_better = (figures[:, None] >= figures).sum(axis=1) - 1
    assert ranks.tolist() == (1000 * no_better // len(values)).tolist()
    assert (ranks < 100).sum() <= -(-len(values) // 10)
    assert (np.diff(ranks[figures.argsort()]) >= 0).all()


def windows_over(levels, frame_ms=20):
    """Noise at a level for each tenth of a second."""
    sound = np.repeat(levels, 100) * np.random.default_rng(0).normal(size=100 * len(levels))
    padded = np.pad(sound, (0, 60_000)).astype(np.float32)
    return Windows(lambda span: padded[span.start : span.end], frame_ms)


@given(st.lists(st.sampled_from([0, 0.001, 1]), max_size=200), st.sampled_from([20, 40, 80]), seeds)
def test_a_frame_is_in_one_window_whoever_asks(levels, frame_ms, seed):
    frame = seed % (20_000 // frame_ms)
    own = windows_over(levels, frame_ms).holding(frame).frames

    assert frame in own
    assert windows_over(levels, frame_ms).holding(own[0]).frames == own
    assert windows_over(levels, frame_ms).holding(own.stop).frames.start == own.stop


def test_a_pause_is_left_out_but_a_distant_voice_is_heard():
    levels = [1] * 10 + [0.001] * 10 + [0.03] * 10 + [0.001] * 60
    assert windows_over(levels).holding(0).heard.tolist() == [*range(52), *range(98, 152)]


def test_stored_frames_are_heard_once_and_again_after_a_torn_write(tmp_path):
    path, truth, asked = tmp_path / "one.heard", noise(40, seed=0), []

    def listen(frame):
        asked.append(frame)
        own = range(frame // 10 * 10, frame // 10 * 10 + 10)
        return own, truth[own]

    first = stored_frames(path, range(15, 25), 3, listen)
    assert first == pytest.approx(truth[15:25], abs=0.01)

    path.write_bytes(path.read_bytes()[:-2])
    assert (stored_frames(path, range(5, 30), 3, listen)[10:20] == first).all()
    assert asked == [15, 20, 5, 29]
