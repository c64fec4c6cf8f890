"""Taking another system's speech: a sound file for each prompt, known by its name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from corpus.pipeline.errors import BadFile, Refusal
from corpus.pipeline.wording import counted
from experiments.runs.clips import Shelf
from experiments.synthesis import sound, sound_files
from experiments.synthesis.models import Utterance
from experiments.synthesis.sound_files import SoundFile

_NO_FILE = "It has no file."

_UP_TO_A_NAMES_END = re.compile(r".{,255}?_[0-9]{9,12}_[0-9a-f]{6}-[0-9a-f]{4}")


def take(place: Path, called: str, prompts: Sequence[Utterance], shelf: Shelf) -> list[str]:
    """Each prompt gets its sound, or a fault. Returns notes for the user."""
    with sound_files.listed(place, called) as (files, passed_over):
        by_name = _by_prompt(files, prompts)
        _require_one_each(called, prompts, by_name)
        for prompt in prompts:
            try:
                if prompt.name not in by_name:
                    raise BadFile(_NO_FILE)
                sound.keep(shelf, prompt, sound_files.read(by_name.pop(prompt.name)[0]))
            except BadFile as error:
                prompt.fault = str(error)

    if not any(prompt.ms for prompt in prompts):
        fault = next(one.fault for one in prompts if one.fault != _NO_FILE)
        raise Refusal(f"None of the sound in {called} can be used. Of the first file: {fault}")

    if others := sum(map(len, by_name.values())):
        passed_over.append(f"{counted(others, 'sound file')} for no prompt.")
    return [f"Passed over: {one}" for one in passed_over]


def _by_prompt(
    files: Iterable[SoundFile], prompts: Sequence[Utterance]
) -> dict[str, list[SoundFile]]:
    """By its name, or else "". A system may put words of its own on either side of that."""
    names = {prompt.name.lower(): prompt.name for prompt in prompts}
    by_name = defaultdict(list)
    for file in files:
        found = _UP_TO_A_NAMES_END.match(file.path.stem.lower())
        endings = (found[0][start:] for start in range(len(found[0]))) if found else ()
        by_name[next((names[one] for one in endings if one in names), "")].append(file)
    return by_name


def _require_one_each(
    called: str, prompts: Sequence[Utterance], by_name: dict[str, list[SoundFile]]
) -> None:
    own = [by_name[prompt.name] for prompt in prompts if prompt.name in by_name]
    if not own:
        raise Refusal(
            f"No sound file in {called} is named by a test prompt's id, such as "
            f"{prompts[0].name}.wav. If the release has changed, write its prompts out again."
        )
    if twice := next((files for files in own if len(files) > 1), None):
        raise Refusal(
            f"{twice[0].path} and {twice[1].path} are for the same prompt. "
            "Give one system's speech at a time, with one file for each prompt."
        )
