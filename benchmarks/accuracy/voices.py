"""Have a Piper voice speak the test prompts that `tiercel synthesis prompts` wrote.

    python -m benchmarks.accuracy.voices PROMPTS_FOLDER OUT --voice en_US-ljspeech-medium

It needs espeak-ng. No Piper voice knows Mboshi, so the text loses its tone marks, and is read by
the spelling rules of Swahili. These voices cannot imitate a speaker.
"""

import argparse
import json
import subprocess
import unicodedata
from pathlib import Path

import numpy as np
import soundfile
from huggingface_hub import hf_hub_download

from corpus.pipeline.audio.samples import Samples
from corpus.pipeline.networks.runtime import session

_PIPER = "rhasspy/piper-voices"
_OPEN_VOWELS = str.maketrans("εω", "eo")  # as the Mboshi corpus writes them


class Piper:
    def __init__(self, name: str) -> None:
        locale, speaker, quality = name.split("-")
        file = f"{locale[:2]}/{locale}/{speaker}/{quality}/{name}.onnx"
        self._network = session(Path(hf_hub_download(_PIPER, file)))

        voice = json.loads(Path(hf_hub_download(_PIPER, f"{file}.json")).read_bytes())
        self._id_of, self.rate = voice["phoneme_id_map"], voice["audio"]["sample_rate"]

    def say(self, line: str, language: str) -> Samples:
        """Without its usual randomness. `language` is espeak-ng's, for the spelling."""
        spelt = espeak(line, language, "-q", "--ipa").decode()
        phonemes = [one for one in spelt if one in self._id_of]
        ids = [self._id_of[one][0] for one in "_".join(["^", *phonemes, ".", "$"])]

        inputs = {"input": [ids], "input_lengths": [len(ids)], "scales": np.array([0, 1, 0], "f")}
        samples: Samples = self._network.run(None, inputs)[0].ravel()
        return samples


def espeak(line: str, voice: str, *options: str) -> bytes:
    command = ["espeak-ng", "-v", voice, "--stdin", *options]
    return subprocess.run(command, input=line.encode(), capture_output=True, check=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("prompts", type=Path, metavar="PROMPTS_FOLDER")
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("--voice", default="en_US-ljspeech-medium")
    options = parser.parse_args()

    piper = Piper(options.voice)
    options.out.mkdir(parents=True, exist_ok=True)
    for line in (options.prompts / "prompts.jsonl").read_bytes().splitlines():
        prompt = json.loads(line)
        letters = unicodedata.normalize("NFD", prompt["text"].lower()).translate(_OPEN_VOWELS)
        toneless = "".join(one for one in letters if not unicodedata.combining(one))
        soundfile.write(options.out / f"{prompt['id']}.wav", piper.say(toneless, "sw"), piper.rate)


if __name__ == "__main__":
    main()
