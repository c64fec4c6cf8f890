"""Fine-tuning and speaking with the real `omnivoice` package, on tiny random weights."""

import json

import pytest

from corpus.models import Release
from corpus.removal import upholding
from corpus.removal.naming import Named
from experiments.runs.clips import Shelf
from experiments.runs.models import Run
from experiments.runs.sources import Source
from experiments.synthesis import exporting, starting
from experiments.synthesis.models import Judges, System, Utterance
from experiments.synthesis.selectors import spoken_by
from tests.builders.omnivoice import tiny_omnivoice
from tests.builders.recognisers import example, tiny_ctc
from tests.builders.releasing import cook
from tests.builders.runs import record, sessions_in
from tests.builders.systems import permit_synthesis, speaker_model

BRIEF = {"steps": 2, "batch_seconds": 3, "dev_checks": 1, "decoding_steps": 2, "threads": 1}


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory):
    return tiny_omnivoice(tmp_path_factory.mktemp("omnivoice"))


@pytest.fixture
def source(archive, build, work):
    record(archive, 3)
    build()
    permit_synthesis()
    cook(work, for_synthesis=True)
    return Source(Release.objects.latest("pk"))


def test_a_run_learns_speaks_and_is_scored_and_a_removal_withdraws_its_speech(
    source, pretrained, work, tmp_path
):
    from omnivoice import OmniVoice

    (tmp_path / "utmos.pt").write_bytes(b"no weights")
    judges = Judges(
        recogniser=str(tiny_ctc(tmp_path / "ctc")),
        speaker_model=speaker_model(tmp_path / "speaker.onnx"),
        utmos_model=str(tmp_path / "utmos.pt"),
    )
    order = starting.training_order(source, pretrained, [], BRIEF, Run.objects.all())
    starting.start_system(order, judges)
    work()

    system = System.objects.get()
    run, scores = system.run, system.scores.macro
    assert (run.state, run.build.message, run.progress.batch_size) == ("done", "", 2)
    assert (scores.clips, scores.missing, scores.own.utmos) == (3, 0, None)
    assert scores.own.cer and scores.real.cer and scores.own.similarity != scores.real.similarity
    assert system.absent["utmos"].startswith("The model utmos.pt cannot be loaded")
    assert "text-to-speech" in (run.model_folder / "README.md").read_text(encoding="utf-8")
    assert OmniVoice.from_pretrained(str(run.model_folder), train=True).config.num_audio_codebook

    again = starting.scoring_order(source, f"run:{run.pk}", [], BRIEF, Run.objects.all())
    spoken_again = starting.start_system(
        again, Judges(speaker_model=judges.speaker_model, utmos_model=judges.utmos_model)
    )
    work()
    said = [[one.file.read_bytes() for one in spoken_by(its)] for its in (system, spoken_again)]
    assert said[0] == said[1]

    learnt = Named(recording=f"tales/{sessions_in(run, 'train')[0]}.wav")
    upholding.uphold(learnt.holds(), "They asked", None, by_job=False)

    assert (Utterance.objects.count(), list(system.folder.parent.rglob("*.flac"))) == (0, [])


def test_a_new_language_starts_as_english_and_is_what_the_model_is_asked_for(pretrained, tmp_path):
    from corpus.pipeline.training.settings import TrainingSettings
    from corpus.pipeline.training.speech import SpeechSettings
    from experiments.networks.checkpoints import find
    from experiments.networks.synthesis.parts import load_voice
    from experiments.networks.synthesis.speaker import Speaker
    from experiments.networks.synthesis.task import recipe_for
    from experiments.networks.training.features import FeatureCache

    clips = [example("ngá lédi", "mdw"), example("oui oui", "fra")]
    recipe = recipe_for(find(pretrained), find(pretrained), clips, 150)
    recipe.make_task(clips, TrainingSettings(), FeatureCache(tmp_path, 0)).save(tmp_path / "made")

    model, tokenizer = load_voice(find(str(tmp_path / "made")))
    rows, ids = model.get_input_embeddings().weight, tokenizer.get_vocab()
    assert [token for token in ids if token.startswith("<|lang:")] == ["<|lang:mdw|>"]
    assert rows[ids["<|lang:mdw|>"]].equal(rows[ids["en"]])

    speaker = Speaker(str(tmp_path / "made"), pretrained, SpeechSettings(decoding_steps=1), "cpu")
    heard = []
    speaker._network.get_input_embeddings().register_forward_pre_hook(
        lambda _, given: heard.append(tokenizer.decode(given[0][0]))
    )
    speaker.say("ngá", "mdw", None, seed=0)
    speaker.say("oui", "fra", None, seed=0)
    assert [one.partition("<|lang_end|>")[0] for one in heard] == [
        "<|lang_start|><|lang:mdw|>",
        "<|lang_start|>fr",
    ]


def test_the_packages_own_readers_take_the_subset(source, pretrained, tmp_path, monkeypatch):
    from omnivoice.data.dataset import JsonlDatasetReader
    from omnivoice.scripts import extract_audio_tokens
    from omnivoice.training.config import TrainingConfig
    from omnivoice.utils.data_utils import read_test_list

    from corpus.pipeline.training.settings import TrainingSettings
    from experiments.networks.checkpoints import find
    from experiments.networks.synthesis.parts import codec_of, load_codec
    from experiments.networks.synthesis.task import recipe_for
    from experiments.networks.training.features import FeatureCache

    folder = tmp_path / "a subset"
    choice = exporting.write_subset(source, [], folder)
    monkeypatch.chdir(folder)

    samples = list(iter(JsonlDatasetReader("train.jsonl", shuffle=False)))
    assert [(one["label"]["text"], one["audio"].shape[1] // 24) for one in samples] == [
        (clip.text, clip.span.length) for clip in choice.of("train")
    ]
    assert len(list(iter(JsonlDatasetReader("dev.jsonl")))) == len(choice.of("dev"))
    assert [(folder / one["ref_audio"]).exists() for one in read_test_list("prompts.jsonl")] == [
        True
    ] * 3

    # It passes over a name that it does not know.
    written = json.loads((folder / "train_config.json").read_bytes())
    config = TrainingConfig.from_json("train_config.json")
    assert {name: getattr(config, name) for name in written} == written
    assert (config.steps, config.learning_rate) == (50, 1e-5)

    codec, extractor = load_codec(codec_of(find(pretrained)))
    monkeypatch.setattr(extract_audio_tokens, "worker_tokenizer", codec)
    monkeypatch.setattr(extract_audio_tokens, "worker_feature_extractor", extractor)
    theirs = extract_audio_tokens.process_single_sample(samples[0])["audio_tokens"]

    clip = Shelf(tmp_path).example(choice.of("train")[0])
    Shelf(tmp_path).put_sound(clip.id, (folder / samples[0]["label"]["audio_path"]).read_bytes())
    recipe = recipe_for(find(pretrained), find(pretrained), [clip], 150)
    task = recipe.make_task([clip], TrainingSettings(), FeatureCache(tmp_path, 0))
    assert task.tokens(clip).tolist() == theirs.tolist()
    assert len(set(theirs.ravel())) > 8
