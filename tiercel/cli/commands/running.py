"""Running the app and its workers."""

import os
import signal
import socket
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from corpus import home
from corpus.jobs.kinds import CPU, GPU
from corpus.pipeline.errors import Refusal
from corpus.pipeline.wording import counted
from tiercel.cli.commands import options
from tiercel.cli.terminal import say

if TYPE_CHECKING:
    from corpus.pipeline.networks.runtime import Device

commands = click.Group()

DEFAULT_PORT = 8470
LOOPBACK = "127.0.0.1"

_TEND_SECONDS = 0.5

_port = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"The port on this computer.  [default: {DEFAULT_PORT}, or any free one]",
)
_no_open = click.option("--no-open", is_flag=True, help="Print the link without opening it.")


@commands.command()
@_port
@_no_open
@click.option(
    "--host",
    default=LOOPBACK,
    show_default=True,
    help="The address to listen on. Any other needs TIERCEL_PUBLIC_URL.",
)
@options.workers
@click.option("--no-workers", is_flag=True, help="Leave the jobs to `tiercel worker`.")
@options.device
def serve(
    port: int | None,
    no_open: bool,
    host: str,
    workers: int | None,
    no_workers: bool,
    device: "Device",
) -> None:
    """Review, correct and rebuild in your browser."""
    from tiercel.cli.runners.serve import run_server
    from tiercel.crew import Crew

    run_server(port, not no_open, Crew(0 if no_workers else workers, device, gives_way=True), host)


@commands.command()
@click.option(
    "--queue",
    "queues",
    type=click.Choice([CPU, GPU]),
    multiple=True,
    help="Take only these jobs.  [default: cpu, and gpu too for a process that has one]",
)
@options.workers
@options.device
def worker(queues: tuple[str, ...], workers: int | None, device: "Device") -> None:
    """Run jobs until stopped, on any computer that shares the home."""
    from tiercel.crew import Crew
    from tiercel.one_computer import keep_to_one_computer
    from tiercel.startup import open_home

    keep_to_one_computer()  # before its workers open the broker
    crew = Crew(workers or (1 if queues == (GPU,) else None), device, queues, gives_way=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        crew.start()
        open_home()
        say(f"Working, with {counted(crew.size, 'worker')}. Errors go to {home.log_file()}.")
        while True:
            crew.tend()
            time.sleep(_TEND_SECONDS)
    except KeyboardInterrupt:
        say("Stopped.")
    finally:
        crew.stop()


@commands.command()
@click.option("--worker", is_flag=True, help="Also ask for a live worker on this computer.")
def health(worker: bool) -> None:
    """Exit 1 unless the database and the broker answer."""
    from tiercel.startup import keep_to_one_database, set_up_django

    set_up_django()
    keep_to_one_database()

    from corpus.jobs import health, sweeper

    found = health.examine()
    if not found.is_well:
        raise Refusal(f"The {'broker' if found.database else 'database'} does not answer.")
    if worker and socket.gethostname() not in {one.host for one in sweeper.live_workers()}:
        raise Refusal("No worker is listening on this computer.")
    say("All is well.")


@commands.command()
@click.argument("name")
@click.option("--email", help="Where their notices and password resets go.")
def admin(name: str, email: str | None) -> None:
    """Make NAME an admin of everything, with a new password and no API tokens.

    It asks for the password, or reads one line if its input is not a terminal.
    """
    from tiercel.startup import open_home

    if sys.stdin.isatty():
        password = click.prompt("Password", hide_input=True, confirmation_prompt=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    open_home()

    from api.tokens import tokens_of
    from corpus.admins import make_admin

    user = make_admin(name, password, email)
    tokens_of(user).delete()  # whoever had the old password may have made some
    say(f"{user.username} is an admin, and can sign in.")


@commands.command()
@_port
@_no_open
def demo(port: int | None, no_open: bool) -> None:
    """Build a small synthetic archive, and serve it."""
    os.environ["TIERCEL_MODELS"] = str(home.models_folder())
    os.environ["TIERCEL_HOME"] = str(home.folder() / "demo")
    for name in ("DATABASE_URL", "CELERY_BROKER_URL", "TIERCEL_PUBLIC_URL"):
        os.environ.pop(name, None)  # the sample stays out of a team's servers

    from tiercel.cli.runners.build import Request, run_build
    from tiercel.cli.runners.serve import run_server
    from tiercel.crew import Crew

    sample, crew = Path(__file__).parents[2] / "sample", Crew(None, "auto")
    if not run_build(Request(sample, home.folder() / "release", defaults={}), crew):
        sys.exit(1)
    run_server(port, not no_open, Crew(None, "auto", gives_way=True))
