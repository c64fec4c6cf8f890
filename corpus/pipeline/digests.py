"""Digests that key work by its inputs."""

import hashlib
from pathlib import Path

import msgspec
import xxhash

_BLOCK_BYTES = 1 << 18  # small enough to stay in the processor's cache between read and hash


def digest(*parts: object) -> str:
    """32 hex digits for any values that JSON can hold, dataclasses included."""
    return hashlib.sha256(msgspec.json.encode(parts, order="deterministic")).hexdigest()[:32]


def file_digest(path: Path) -> str:
    """Tells source files apart, at the speed of reading them."""
    hasher = xxhash.xxh3_128()
    block = memoryview(bytearray(_BLOCK_BYTES))
    with path.open("rb", buffering=0) as file:
        while size := file.readinto(block):
            hasher.update(block[:size])
    return hasher.hexdigest()


def checksum(path: Path) -> str:
    """SHA-256, for files that other people verify."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
