"""`tiercel serve`: the web app, with workers for as long as there is work."""

import gc
import ipaddress
import os
import secrets
import signal
import socket
import sys
import threading
import time
import webbrowser
from typing import Any

from waitress.server import create_server

from corpus import home
from corpus.pipeline.errors import Refusal
from tiercel import environment
from tiercel.cli.commands.running import DEFAULT_PORT, LOOPBACK
from tiercel.cli.terminal import say
from tiercel.crew import Crew
from tiercel.outages import persist
from tiercel.startup import open_home
from tiercel.threads import ThreadsAsNeeded

_POLL_SECONDS = 0.25
_IDLE_SECONDS = 120  # workers are kept this long for the next rebuild, then their memory is freed
_THREADS = 48  # so that some are free for audio while a team's decisions wait for a long commit
_SWITCH_SECONDS = 0.0005  # a thread waits this long for Python's lock after each row that it reads
_GARBAGE_OBJECTS = 50_000  # at Python's 700, one page in ten waits for a sweep of everything
_CONNECTIONS = 400  # a browser keeps up to six open; Windows can watch 512
_BODY_BYTES = 80 * 2**20  # the largest sheet fits; recordings come in pieces


def run_server(port: int | None, open_browser: bool, crew: Crew, host: str = LOOPBACK) -> None:
    public_url = environment.public_url()
    if host not in (LOOPBACK, "localhost") and not public_url:
        raise Refusal(
            f"To listen on {host}, set TIERCEL_PUBLIC_URL to the address that people will type, "
            "such as https://corpus.example.org."
        )
    proxy = proxy_options() if public_url else {}
    listener = _listen(host, DEFAULT_PORT if port is None and public_url else port)
    open_home()

    from django.conf import settings
    from django.core.handlers.wsgi import WSGIHandler
    from django.db.backends.signals import connection_created

    from tiercel.first_in_line import go_first

    connection_created.connect(go_first)
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(_GARBAGE_OBJECTS)
    settings.STARTS_WORKERS = crew.size > 0
    server = create_server(
        WSGIHandler(),
        sockets=[listener],
        _dispatcher=ThreadsAsNeeded(_THREADS),
        connection_limit=_CONNECTIONS,
        max_request_body_size=_BODY_BYTES,
        **proxy,
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        threading.Thread(target=server.run, daemon=True).start()
        if public_url:
            _announce(public_url, f"{host}:{listener.getsockname()[1]}")
        else:
            _offer_link(listener.getsockname()[1], open_browser)
        _keep_working(crew)
    except KeyboardInterrupt:
        say("Stopped.")
    finally:
        crew.stop()


def proxy_options() -> dict[str, Any]:
    """Only the proxy is believed about who is asking, and whether they came by HTTPS."""
    proxy = os.environ.get("TIERCEL_PROXY", "").strip() or LOOPBACK
    try:
        proxy = proxy if proxy == "*" else str(ipaddress.ip_address(proxy))
    except ValueError:
        raise Refusal(f"TIERCEL_PROXY is {proxy!r}. It must be one IP address, or *.") from None
    return {
        "trusted_proxy": proxy,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return socket.create_server((host, 0))
        raise Refusal(f"Cannot listen on port {port} of {host}: {error.strerror}.") from error


def _announce(public_url: str, listening_on: str) -> None:
    from corpus.models import User

    admins = User.objects.filter(is_superuser=True, is_active=True)
    if not any(admin.has_usable_password() for admin in admins):
        say("No admin has a password yet. Run: tiercel admin NAME", err=True)
    if not public_url.startswith("https:"):
        say("Without HTTPS, others on the network can read passwords and recordings.", err=True)
    say(f"Serving {home.folder()} on {listening_on}, as")
    say(public_url, bold=True)


def _offer_link(port: int, open_browser: bool) -> None:
    from django.conf import settings
    from django.urls import reverse

    settings.SIGN_IN_TOKEN = secrets.token_urlsafe(24)
    link = f"http://{LOOPBACK}:{port}{reverse('sign-in')}?token={settings.SIGN_IN_TOKEN}"
    say(f"\nServing {home.folder()}. This link signs you in until you press Ctrl-C:")
    say(link, bold=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()


def _keep_working(crew: Crew) -> None:
    from corpus.jobs import queue
    from corpus.models import Build

    running = Build.objects.filter(state=Build.State.RUNNING)
    busy_at = time.monotonic()
    while True:
        if persist(running.exists):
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
