"""Condense qwanqwa's language data, which takes seconds to load, into a small SQLite index."""

import gzip
import hashlib
import json
import re
import sqlite3
import sys
import zipfile
from collections.abc import Iterator
from contextlib import closing
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1]))

from corpus.pipeline import languages, text

Entity = dict[str, Any]

SCHEMA = """
CREATE TABLE languoids (
    id INTEGER PRIMARY KEY, code, name, iso639_3, glottocode, family,
    latitude, longitude, endangerment, is_sign, level, lineage
);
CREATE TABLE aliases (id INTEGER PRIMARY KEY, names);
CREATE TABLE codes (key PRIMARY KEY, id) WITHOUT ROWID;
CREATE TABLE names (key, id, kind, PRIMARY KEY (key, id)) WITHOUT ROWID;
"""
NOTICE = f"""{languages.CREDIT}

languages.sqlite is a selection from that data, with names folded for searching. It is under the
same licence. Every source is listed at https://github.com/WPoelman/qwanqwa/blob/main/docs/sources.md
"""


def main() -> None:
    package = distribution("qwanqwa")
    stamp = _stamp(package.version)
    if languages.INDEX.exists():
        with closing(sqlite3.connect(languages.INDEX)) as index:
            if index.execute("PRAGMA user_version").fetchone() == (stamp,):
                return

    languages.INDEX.parent.mkdir(exist_ok=True)
    languages.INDEX.with_suffix(".LICENSE").write_text(NOTICE, encoding="utf-8")

    with closing(sqlite3.connect(":memory:")) as index:
        _fill(index, Path(str(package.locate_file("qq/data"))))
        index.execute(f"PRAGMA user_version = {stamp}")
        index.commit()

        draft = languages.INDEX.with_suffix(".draft")
        draft.write_bytes(index.serialize())
        draft.replace(languages.INDEX)


def _stamp(version: str) -> int:
    """Changes with the data and with the code that shapes the index."""
    sources = [Path(file).read_bytes() for file in (__file__, languages.__file__, text.__file__)]
    return int(hashlib.sha256(b"".join([version.encode(), *sources])).hexdigest()[:7], 16)


def _fill(index: sqlite3.Connection, data: Path) -> None:
    database = json.loads(gzip.decompress((data / "db.json.gz").read_bytes()))
    for entity in database["entities"].values():
        # The data gives some old languages codes from the range that ISO leaves to private use.
        if re.fullmatch("q[a-t][a-z]", entity.get("iso_639_3") or ""):
            entity["iso_639_3"] = None

    entities = {
        key: entity
        for key, entity in database["entities"].items()
        if entity["__class__"] == "Languoid"
        and entity.get("scope") != "S"  # mul, und, mis and zxx are not languages
        and entity.get("name")
        and (entity.get("iso_639_3") or entity.get("glottocode"))
    }
    lineages = {key: _lineage(entity, entities) for key, entity in entities.items()}

    index.executescript(SCHEMA)
    rows = map(_row, lineages.values())
    index.executemany("INSERT INTO languoids VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    # Current codes come first, so that no retired or foreign code can take their place.
    for scheme in ("iso_639_3", "glottocode", "iso_639_1", "iso_639_2b"):
        codes = [(one[scheme], _number(one)) for one in entities.values() if one.get(scheme)]
        index.executemany("INSERT OR IGNORE INTO codes VALUES (?, ?)", codes)

    with zipfile.ZipFile(data / "names.zip") as archive:
        known = {
            _number(entities[key]): list(
                _names(entities[key], json.loads(archive.read(f"{key}.json")))
            )
            for key, lineage in lineages.items()
            if lineage[0]["name"] != "Bookkeeping"  # retired entries: found by code only
        }

    index.executemany("INSERT INTO aliases VALUES (?, ?)", map(_aliases, known.items()))
    names = [(languages.name_key(name), pk, kind) for pk in known for name, kind in known[pk]]
    index.executemany("INSERT OR IGNORE INTO names VALUES (?, ?, ?)", sorted(set(names)))
    index.execute("DELETE FROM names WHERE key = ''")


def _aliases(known: tuple[int, list[tuple[str, int]]]) -> tuple[int, str]:
    """For showing: the endonym and English names, in one spelling each."""
    pk, (main, _, endonym, *others) = known
    shown = [
        main[0],
        endonym[0],
        *(name for name, kind in others if kind != languages.FOREIGN_NAME),
    ]
    spellings = {languages.name_key(name): name for name in reversed(shown) if name}
    return pk, "\n".join(name for name in reversed(spellings.values()) if name != main[0])


def _number(entity: Entity) -> int:
    return int(entity["id"].removeprefix("lang:"))


def _lineage(entity: Entity, entities: dict[str, Entity]) -> list[Entity]:
    """From the top family down to the entity itself."""
    for parent in (entity.get("relations") or {}).get("parent", []):
        if parent["target_id"] in entities:
            return [*_lineage(entities[parent["target_id"]], entities), entity]
    return [entity]


def _row(lineage: list[Entity]) -> tuple[object, ...]:
    top, entity = lineage[0], lineage[-1]
    iso, glottocode = entity.get("iso_639_3") or "", entity.get("glottocode") or ""
    level = entity.get("level") or ("macrolanguage" if entity.get("scope") == "M" else "language")

    def inherited(field: str) -> Any:
        """A dialect takes from its language what it lacks itself."""
        own = [one for one in reversed(lineage) if one is entity or one.get("level") != "family"]
        return next((one[field] for one in own if one.get(field) is not None), None)

    family = top["name"] if top.get("level") == "family" else "Isolate"
    if not top.get("glottocode") or family == "Bookkeeping":
        family = ""

    return (
        _number(entity),
        iso or glottocode,
        entity["name"],
        iso,
        glottocode,
        family,
        inherited("latitude"),
        inherited("longitude"),
        inherited("endangerment_status") or "",
        top["name"] == "Sign Language" or "Sign Language" in entity["name"],
        level,
        "".join(f"/{_number(one)}" for one in lineage) + "/",
    )


def _names(entity: Entity, aliases: list[Entity]) -> Iterator[tuple[str, int]]:
    yield entity["name"], languages.MAIN_NAME

    # Glottolog tells namesakes apart by a bracket, "Aja (Benin)", which depositors leave out.
    yield re.sub(r" \(.*\)$", "", entity["name"]), languages.ENGLISH_ALIAS
    yield entity.get("endonym") or "", languages.FOREIGN_NAME

    for alias in aliases:
        is_english = alias["bcp_47_code"] == "en"
        yield alias["name"], languages.ENGLISH_ALIAS if is_english else languages.FOREIGN_NAME


if __name__ == "__main__":
    main()
