"""`tiercel models` and `tiercel diarize`, which need no database."""

import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.progress import DownloadColumn, Progress

from corpus import home
from corpus.pipeline.errors import BadFile
from corpus.pipeline.files import unreadable
from corpus.pipeline.networks import store
from corpus.pipeline.networks.runtime import Device, choose_device
from tiercel.cli.terminal import say
from tiercel.crew import cores


def run_models() -> None:
    for network in store.NETWORKS:
        say(f"{network.name} ({network.licence}) {network.purpose}: {_fetched(network)}")


def run_diarize(paths: Sequence[Path], wanted: Device) -> bool:
    """False if any file could not be read."""
    from corpus.pipeline.audio.probe import probe
    from corpus.pipeline.audio.source import open_audio
    from corpus.pipeline.diarization.diarize import diarize
    from corpus.pipeline.diarization.turns import rttm

    settings, device = home.settings().diarization, choose_device(wanted)
    segmentation, embedding = _fetched(store.SEGMENTATION), None
    try:
        embedding = _fetched(store.EMBEDDING)
    except store.MissingNetwork as missing:
        say(f"{store.EMBEDDING.if_missing} {missing}", err=True)

    is_success = True
    for path in paths:
        try:
            with (
                TemporaryDirectory(dir=home.subfolder("cache")) as cache,
                open_audio(path, probe(path), Path(cache, "audio")) as source,
            ):
                found = diarize(source, segmentation, embedding, settings, device, cores())
        except (BadFile, OSError) as error:
            say(f"{path}: {unreadable(error) if isinstance(error, OSError) else error}", err=True)
            is_success = False
        else:
            print(rttm(path.stem, found), end="", flush=True)
            if not found.turns:
                say(f"{path}: No speech was found.", err=True)
    return is_success


def _fetched(network: store.Network) -> Path:
    home.secret_key()  # makes the home, for the user's eyes only
    if found := store.locate(network, home.models_folder()):
        return found

    say(f"Downloading {network.name}, {network.size / 1e6:.0f} MB", err=True)
    columns = (*Progress.get_default_columns(), DownloadColumn())
    with Progress(*columns, console=Console(stderr=True), disable=not sys.stderr.isatty()) as bars:
        task = bars.add_task("", total=network.size)
        return store.fetch(
            network, home.models_folder(), lambda done, _: bars.update(task, completed=done)
        )
