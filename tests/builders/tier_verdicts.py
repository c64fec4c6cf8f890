"""Fixtures that judge the tiers of one small file."""

import pytest

from corpus.pipeline.annotations.read import read_annotations
from corpus.pipeline.tiers.choice import judge_collection
from corpus.pipeline.tiers.profile import profile_tiers
from corpus.pipeline.tiers.settings import TierSettings
from tests.builders.eaf import write_eaf

DEFAULTS = TierSettings()


@pytest.fixture(scope="module")
def profiles(tmp_path_factory):
    path = tmp_path_factory.mktemp("tiers") / "a.eaf"
    return lambda *tiers: profile_tiers(read_annotations(write_eaf(path, tiers)))


@pytest.fixture(scope="module")
def judge(profiles):
    def verdicts(*tiers, settings=DEFAULTS, decided=None):
        found = judge_collection({"a": profiles(*tiers)}, settings, {"a": decided or {}})
        return {each.name: each for each in found["a"]}

    return verdicts


def kept(verdicts):
    return {name: each.decision for name, each in verdicts.items() if each.decision != "reject"}
