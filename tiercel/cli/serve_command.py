"""`tiercel serve`: the web app on loopback, with workers for as long as there is work."""

import secrets
import signal
import socket
import threading
import time
import webbrowser

from waitress.server import create_server

from corpus import home
from corpus.pipeline.errors import Refusal
from tiercel.cli.commands.running import DEFAULT_PORT
from tiercel.cli.terminal import say
from tiercel.crew import Crew
from tiercel.startup import open_home

HOST = "127.0.0.1"

_POLL_SECONDS = 0.25
_IDLE_SECONDS = 120  # workers are kept this long for the next rebuild, then their memory is freed


def run_server(port: int | None, open_browser: bool, crew: Crew) -> None:
    listener = _listen(port)
    open_home()

    from django.conf import settings
    from django.core.handlers.wsgi import WSGIHandler
    from django.urls import reverse

    settings.SIGN_IN_TOKEN = secrets.token_urlsafe(24)
    server = create_server(WSGIHandler(), sockets=[listener], threads=8)
    threading.Thread(target=server.run, daemon=True).start()

    address = f"http://{HOST}:{listener.getsockname()[1]}"
    link = f"{address}{reverse('sign-in')}?token={settings.SIGN_IN_TOKEN}"
    say(f"\nServing {home.folder()}. This link signs you in until you press Ctrl-C:")
    say(link, bold=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _keep_working(crew)
    except KeyboardInterrupt:
        say("Stopped.")
    finally:
        crew.stop()


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((HOST, 0))
        raise Refusal(f"Cannot listen on port {port}: {error.strerror}.") from error


def _keep_working(crew: Crew) -> None:
    from corpus.jobs import queue
    from corpus.models import Build

    running = Build.objects.filter(state=Build.State.RUNNING)
    busy_at = time.monotonic()
    while True:
        if running.exists():
            busy_at = time.monotonic()
            try:
                crew.tend()
            except Refusal as refusal:
                say(str(refusal), err=True)
                for build in running.all():
                    queue.end(build, Build.State.FAILED, str(refusal))
        elif time.monotonic() - busy_at > _IDLE_SECONDS:
            crew.stop()
        time.sleep(_POLL_SECONDS)
