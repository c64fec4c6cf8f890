"""Reading Django's settings from environment variables. A mistake in one is refused by name."""

import math
import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from corpus.pipeline.errors import Refusal

_CACHE_GB = 8


def public_url() -> str:
    """As browsers write an origin: in lower case, with no default port and no final slash."""
    given = os.environ.get("TIERCEL_PUBLIC_URL", "").strip()
    if not given:
        return ""

    refusal = Refusal(
        f"TIERCEL_PUBLIC_URL is {given!r}. Write it as https://corpus.example.org, with no path."
    )
    try:
        url = urlsplit(given.lower())
        default_port = {"http": 80, "https": 443}[url.scheme]
        host = url.netloc.removesuffix(f":{default_port}").encode("idna").decode()
        if not url.hostname or url.port == 0 or url.username or url.path.strip("/") or url.query:
            raise refusal
    except (KeyError, ValueError):
        raise refusal from None
    return f"{url.scheme}://{host}"


def broker_url() -> str:
    url = os.environ.get("CELERY_BROKER_URL", "").strip()
    if url and not url.startswith(("redis://", "rediss://")):
        raise Refusal("CELERY_BROKER_URL must start with redis:// or rediss://. Or unset it.")
    return url


def email() -> dict[str, Any]:
    url = os.environ.get("EMAIL_URL", "").strip()
    if not url:
        return {}

    import environ

    refusal = Refusal(
        "EMAIL_URL must be like smtp+tls://USER:PASSWORD@HOST:587, or start with smtp+ssl:// or "
        "smtp://. Percent-encode any punctuation in its user and password."
    )
    if not url.startswith(("smtp://", "smtp+tls://", "smtp+ssl://")):
        raise refusal
    try:
        config: dict[str, Any] = environ.Env.email_url_config(url)
    except ValueError:
        raise refusal from None
    if not config["EMAIL_HOST"]:
        raise refusal

    usual_port = 465 if config.get("EMAIL_USE_SSL") else 587 if config.get("EMAIL_USE_TLS") else 25
    return config | {"EMAIL_PORT": config["EMAIL_PORT"] or usual_port}


def archive_roots() -> list[Path]:
    roots = os.environ.get("TIERCEL_ROOTS", "").split(os.pathsep)
    return [Path(root).expanduser().resolve() for root in roots if root]


def cache_bytes() -> int:
    given = os.environ.get("TIERCEL_CACHE_GB", "").strip()
    try:
        gigabytes = float(given or _CACHE_GB)
    except ValueError:
        gigabytes = math.nan
    if not 0 <= gigabytes < math.inf:
        raise Refusal(f"TIERCEL_CACHE_GB is {given!r}. It must be a number, such as 8 or 0.5.")
    return int(gigabytes * 2**30)
