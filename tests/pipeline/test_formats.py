"""What each format holds."""

import csv
import json
import re

import kaldiio
import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.formats import FORMATS, export
from tests.builders.stored_release import RATE, RECORDING, clip, samples_of, store, table

TRAIN = "data/labelled/mdw-train"


@pytest.fixture
def build(tmp_path, out):
    return lambda format, *shards: export(format, out, *store(tmp_path / "stored", *shards))


def json_lines(file):
    return [json.loads(line) for line in file.read_text(encoding="ascii").splitlines()]


def test_the_formats_are_found_and_an_unknown_one_is_refused(build, out):
    assert {"parquet", "espnet", "flac", "kaldi", "lhotse", "nemo"} <= set(FORMATS)
    with pytest.raises(Refusal, match=r"Choose one of: parquet, .*kaldi"):
        build("mp3", [clip(0, 1)])
    assert not out.exists()


def test_the_csv_is_safe_in_a_spreadsheet_and_the_cards_code_gets_each_text_back(build, out):
    texts = ["=1+1", "-ka wa", "'=a", "'a", '@b "c", d', "two\r\nlines", "a\rb", "NA", "ngá˥"]
    clips = [clip(at, at + 1, text) for at, text in enumerate(texts)]
    build("flac", clips)

    with (out / "metadata.csv").open(encoding="utf-8", newline="") as file:
        raw = list(csv.DictReader(file))
    assert [row["text"] for row in raw[:4]] == ["'=1+1", "'-ka wa", "''=a", "'a"]
    assert [(out / row["file_name"]).read_bytes() for row in raw] == [one.flac for one in clips]

    code = re.search(r"```python\n(.*?)```", (out / "README.md").read_text("utf-8"), re.S)[1]
    loaded = {}
    exec(code.replace("path/to/this/folder", out.as_posix()), loaded)
    assert [row["text"] for row in loaded["clips"]] == texts
    assert (len(loaded["samples"]), loaded["rate"]) == (RATE, RATE)


def test_a_cut_has_its_recording_its_normalised_text_and_its_terms(build, out):
    one = clip(2, 3.5, "ngá [00:12]\nwa")
    build("lhotse", [one], [clip(0, 1, "", subset="unlabelled", recording="b" * 16)])

    (cut,) = json_lines(out / TRAIN / "cuts.jsonl")
    (supervision,) = cut["supervisions"]
    assert (cut["id"], cut["duration"], cut["recording"]["num_samples"]) == (one.id, 1.5, 3000)
    assert (out / cut["recording"]["sources"][0]["source"]).read_bytes() == one.flac
    assert (supervision["text"], supervision["custom"]["licence"]) == ("ngá wa", "CC BY 4.0")

    (unlabelled,) = json_lines(out / "data/unlabelled/mdw-train/cuts.jsonl")
    assert "text" not in unlabelled["supervisions"][0]


def test_nemos_paths_lead_from_its_manifest_wherever_the_folder_goes(build, out):
    one = clip(2, 3.5, "ngá (.) wa")
    build("nemo", [one])
    moved = out.rename(out.with_name("moved"))

    (line,) = json_lines(moved / TRAIN / "manifest.jsonl")
    assert (moved / TRAIN / line["audio_filepath"]).read_bytes() == one.flac
    assert (line["duration"], line["text"], line["lang"]) == (1.5, "ngá wa", "mdw")


def test_kaldi_gets_sorted_plain_ids_whatever_speakers_are_called(build, out, monkeypatch):
    names = ["Ana", "Ana María", "Ana-1", "$(rm x) |", "CON", "李", "", "Ana"]
    clips = [clip(at, at + 1, f"wa{at}", name) for at, name in enumerate(names)]
    build("kaldi", clips[4:], clips[:4])
    monkeypatch.chdir(out)

    folder = out / TRAIN
    pairs = [line.split(" ") for line in (folder / "utt2spk").read_text().splitlines()]
    assert pairs == sorted(pairs) == sorted(pairs, key=lambda pair: pair[::-1])
    assert all(utterance.startswith(f"{speaker}-") for utterance, speaker in pairs)
    spoken = table(folder / "spk2utt")
    assert [[one, speaker] for speaker in spoken for one in spoken[speaker].split()] == pairs
    assert len(spoken) == 7
    assert re.fullmatch(r"([\w-]+ [\w/.]+\n)+", (folder / "wav.scp").read_text(), re.ASCII)

    sounds = kaldiio.load_scp(f"{TRAIN}/wav.scp")
    heard = {text: sounds[key][1].tolist() for key, text in table(folder / "text").items()}
    assert heard == {one.text: samples_of(one).tolist() for one in clips}


@pytest.mark.parametrize("format", ["espnet", "kaldi", "lhotse", "nemo"])
def test_a_clip_whose_text_is_all_markup_is_named_and_not_listed(build, out, format):
    empty = clip(2, 3, "[00:12] (laughs)")
    build(format, [clip(0, 1), empty])

    lists = {path.name: path.read_text("utf-8") for path in (out / TRAIN).iterdir()}
    assert lists.pop("left-out.txt") == f"{empty.id} no-text\n"
    assert {text.count("\n") for text in lists.values()} == {1}
    assert len(list(out.glob(f"audio/*/{empty.id}.*"))) == 1


@pytest.mark.parametrize("format", ["espnet", "kaldi"])
def test_no_line_is_listed_for_which_kaldis_checker_would_refuse_the_directory(build, out, format):
    refused = [clip(2, 3, "wa #0 ya"), clip(4, 5, "ngá#0")]
    build(format, [clip(0, 1, "wa#0"), *refused])

    assert table(out / TRAIN / "left-out.txt") == {one.id: "reserved-symbol" for one in refused}


@pytest.mark.parametrize("format", ["espnet", "kaldi"])
def test_unlabelled_clips_have_audio_and_no_text_file(build, out, format):
    build(format, [clip(0, 1, "", subset="unlabelled"), clip(1, 2, "", subset="unlabelled")])

    folder = out / "data/unlabelled/mdw-train"
    assert len(table(folder / "wav.scp")) == 2
    assert not list(folder.glob("text*"))


def test_owsm_packs_cross_shards_and_hold_silence_where_nothing_was_released(build, out):
    one, two, three = clip(10, 13.2, "one"), clip(13.795, 17, "two"), clip(39, 41, "three")
    other = clip(0, 1, "other", recording="b" * 16)
    build("espnet", [two, three], [other], [one])

    first = f"{RECORDING}_000010000_000017000_mdw_asr"
    second = f"{RECORDING}_000039000_000041000_mdw_asr"
    third = f"{'b' * 16}_000000000_000001000_mdw_asr"
    assert table(out / TRAIN / "text") == {
        first: "<mdw><asr><0.00> one<3.20><3.80> two<7.00>",
        second: "<mdw><asr><0.00> three<2.00>",
        third: "<mdw><asr><0.00> other<1.00>",
    }
    assert table(out / TRAIN / "text.ctc") == {first: "one two", second: "three", third: "other"}
    assert table(out / TRAIN / "text.prev") == {first: "<na>", second: "one two", third: "<na>"}

    heard, _ = soundfile.read(out / table(out / TRAIN / "wav.scp")[first], dtype="int16")
    assert heard.tolist() == [*samples_of(one), *[0] * 1190, *samples_of(two)]


def test_owsm_keeps_both_of_two_people_who_speak_at_once_and_no_clip_over_30_s(build, out):
    long = clip(40, 70.001, "long")
    build("espnet", [clip(0, 2, "a", "A"), clip(0, 2, "b", "B"), long, clip(80, 110, "full")])

    texts = table(out / TRAIN / "text.ctc")
    assert sorted(texts.values()) == ["a", "b", "full"]
    assert f"{RECORDING}-2_000000000_000002000_mdw_asr" in texts
    assert table(out / TRAIN / "left-out.txt") == {long.id: "over-30-s"}


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 900), st.integers(1, 150)), min_size=1, max_size=12))
def test_each_clip_is_in_one_pack_at_the_times_that_its_tokens_give(tmp_path_factory, places):
    folder = tmp_path_factory.mktemp("packs")
    clips = [
        clip(start / 10, (start + length) / 10, f"w{at}", f"s{at}")
        for at, (start, length) in enumerate(places)
    ]
    export("espnet", folder / "out", *store(folder, *filter(None, [clips[::2], clips[1::2]])))

    found = {}
    for key, text in table(folder / "out" / TRAIN / "text").items():
        path = table(folder / "out" / TRAIN / "wav.scp")[key]
        heard, _ = soundfile.read(folder / "out" / path, dtype="int16")
        assert len(heard) <= 30 * RATE
        for start, word, end in re.findall(r"<([\d.]+)> (\w+)<([\d.]+)>", text):
            stretch = slice(round(float(start) * RATE), round(float(end) * RATE))
            found[word] = heard[stretch].tolist()
            heard[stretch] = 0
        assert not np.any(heard)
    assert found == {one.text: samples_of(one).tolist() for one in clips}
