"""Load a release folder with its own toolkit's reader, and compare with the folder's indexes.

    python benchmarks/accuracy/toolkits.py RELEASE

Run it where that toolkit is installed; Tiercel need not be. Kaldi's programs must be on the path.
"""

import argparse
import json
import os
import subprocess
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

Loaded = Iterator[tuple[int, str]]  # for each clip or pack, its samples and its text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("release", type=Path, metavar="RELEASE")
    release = parser.parse_args().release.resolve()

    format = json.loads((release / "manifest.json").read_bytes()).get("data_format")
    if format not in READERS:
        parser.error(f"It reads these formats: {', '.join(READERS)}.")

    loaded, expected = sorted(READERS[format](release)), sorted(indexed(release))
    if loaded != expected:
        raise SystemExit(f"{format}: {len(set(loaded) ^ set(expected))} differ from the indexes.")
    print(f"{format}: {len(loaded):,} files loaded, each with the right length and text.")


def indexed(release: Path) -> Loaded:
    left_out = {
        line.split()[0]
        for file in release.glob("data/*/*/left-out.txt")
        for line in file.read_text().splitlines()
    }
    files: dict[str, list[tuple[int, str]]] = {}
    for index in release.glob("clips/*/*/*.jsonl"):
        for entry in map(json.loads, index.read_bytes().splitlines()):
            if entry["clip"]["id"] not in left_out:
                clip = (entry["offset"] + entry["samples"], entry["clip"]["text_normalised"])
                files.setdefault(entry["file"]["path"], []).append(clip)

    for clips in files.values():
        yield max(clips)[0], " ".join(text for _, text in sorted(clips))


def flac(release: Path) -> Loaded:
    pandas, soundfile = import_module("pandas"), import_module("soundfile")

    rows = pandas.read_csv(release / "metadata.csv", keep_default_na=False)
    texts = rows.text_normalised.str.replace(r"^'(?='*[-=+@\t\r]+[^-=+@])", "", regex=True)
    for name, text in zip(rows.file_name, texts, strict=True):
        yield len(soundfile.read(release / name)[0]), text


def lhotse(release: Path) -> Loaded:
    toolkit = import_module("lhotse")

    for file in release.glob("data/*/*/cuts.jsonl"):
        for cut in toolkit.CutSet.from_file(file).with_recording_path_prefix(release):
            toolkit.validate(cut, read_data=True)
            yield cut.load_audio().shape[1], cut.supervisions[0].text or ""


def nemo(release: Path) -> Loaded:
    reader = import_module("nemo.collections.common.parts.preprocessing.manifest")
    soundfile = import_module("soundfile")

    for item in reader.item_iter([str(one) for one in release.glob("data/*/*/manifest.jsonl")]):
        yield len(soundfile.read(item["audio_file"])[0]), item["text"]


def kaldi(release: Path) -> Loaded:
    """Kaldi's own programs read the audio and `spk2utt`, and Lhotse imports the directory."""
    importer = import_module("lhotse.kaldi")
    os.chdir(release)

    for folder in Path().glob("data/*/*"):
        if not (folder / "wav.scp").exists():
            continue

        features = f"compute-mfcc-feats --allow-downsample scp,s:{folder}/wav.scp ark:- |"
        by_speaker = f"--spk2utt=ark,s:{folder}/spk2utt"
        command = ["compute-cmvn-stats", by_speaker, f"ark,s,cs:{features}", f"ark:{os.devnull}"]
        said = subprocess.run(command, check=True, capture_output=True, text=True).stderr
        if "; 0 had errors" not in said:
            raise SystemExit(said)

        rate = json.loads(Path("manifest.json").read_bytes())["settings"]["audio"]["sample_rate"]
        recordings, supervisions, _ = importer.load_kaldi_data_dir(folder, rate)
        texts = {one.recording_id: one.text for one in supervisions or ()}
        for recording in recordings:
            yield recording.load_audio().shape[1], texts.get(recording.id) or ""


def espnet(release: Path) -> Loaded:
    dataset = import_module("espnet2.train.dataset").ESPnetDataset
    os.chdir(release)

    for sounds in Path().glob("data/*/*/wav.scp"):
        texts = [(str(file), file.name, "text") for file in sounds.parent.glob("text*")]
        # Texts must leave the dataset as arrays, which a recipe's tokenizer would make.
        loaders = dataset([(str(sounds), "speech", "sound"), *texts]).loader_dict
        for key in loaders["speech"]:
            row = {name: loader[key] for name, loader in loaders.items()}
            yield len(row["speech"]), row.get("text.ctc", "")


READERS = {reader.__name__: reader for reader in (flac, lhotse, nemo, kaldi, espnet)}

if __name__ == "__main__":
    main()
