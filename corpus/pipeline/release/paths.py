"""Where each file lies in a release folder.

These patterns are all that Tiercel writes or deletes there, and all that it believes of a
manifest. None has a space, shell syntax or `..`, and no folder has a bare language code as its
name: Windows reserves `con` and `aux`.
"""

import re

MANIFEST = "manifest.json"
CARD = "README.md"
STAGING = ".tiercel-partial"
LOCK = ".tiercel-lock"
LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"}  # what systems leave in a folder
TABLE_FOLDERS = ("quality", "alignment", "words")
FOLDERS = ("audio", "clips", "data", *TABLE_FOLDERS)

_NAME = "[A-Za-z0-9_-]+"
_DIGEST = "[0-9a-f]{16}"
_PLACE = rf"({_NAME})_([0-9]{{9,12}})_([0-9]{{9,12}})"  # a recording, a start and an end

CLIP_ID = re.compile(rf"{_PLACE}_[0-9a-f]{{6}}")
SHARD = re.compile(rf"data/{_NAME}/{_NAME}/{_DIGEST}\.parquet")
INDEX = re.compile(rf"clips/{_NAME}/{_NAME}/{_DIGEST}\.jsonl")
TABLE = re.compile(rf"(?:{'|'.join(TABLE_FOLDERS)})/({_NAME})-{_DIGEST}\.csv")
AUDIO = re.compile(rf"audio/{_NAME}/{_PLACE}_(?:[0-9a-f]{{6}}|{_DIGEST})\.(?:flac|wav)")

# A name of these kinds shows by itself that the file is Tiercel's. That of a list does not.
NAMED_BY_CONTENT = re.compile("|".join(one.pattern for one in (AUDIO, SHARD, INDEX, TABLE)))
LIST = re.compile(rf"(?!{MANIFEST}$)(?:data/{_NAME}/{_NAME}/)?{_NAME}(?:\.{_NAME})*", re.IGNORECASE)


def data_folder(subset: str, language: str, split: str) -> str:
    return f"data/{subset}/{language}-{split}"


def shard_path(subset: str, language: str, split: str, sha256: str) -> str:
    return f"{data_folder(subset, language, split)}/{sha256[:16]}.parquet"


def index_path(subset: str, language: str, split: str, sha256: str) -> str:
    return f"clips/{subset}/{language}-{split}/{sha256[:16]}.jsonl"


def table_path(language: str, sha256: str, folder: str = "quality") -> str:
    return f"{folder}/{language}-{sha256[:16]}.csv"


def corrected_table_path(path: str, sha256: str) -> str:
    """Where the table at `path` lies once its content has changed."""
    folder, _, name = path.partition("/")
    return table_path(name.rpartition("-")[0], sha256, folder)


def audio_path(recording: str, name: str, suffix: str) -> str:
    return f"audio/{recording}/{name}.{suffix}"
