import pytest

from corpus.pipeline.errors import Refusal
from corpus.pipeline.settings import load_settings


def loaded(tmp_path, text):
    (tmp_path / "settings.toml").write_text(text, encoding="utf-8-sig")
    return load_settings(tmp_path / "settings.toml")


def test_a_collection_changes_only_what_it_names(tmp_path):
    text = "[tiers]\nreview_from = 40\n[collections.river.tiers]\naccept_from = 90"

    settings = loaded(tmp_path, text)

    own, other = settings.tiers_of("River"), settings.tiers_of("hills")
    assert (own.review_from, own.accept_from, other.accept_from) == (40, 90, 70)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[splits]\nmin_dev_minuts = 1", "unknown field `min_dev_minuts`"),
        ("[audio]\nsample_rate = 'high'", "audio.sample_rate"),
        ("[audio\n", "line 1"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    with pytest.raises(Refusal, match=cause):
        loaded(tmp_path, text)
