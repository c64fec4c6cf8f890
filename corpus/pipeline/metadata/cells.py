"""The notation of a sheet's cells, which an admin's corrections share."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

from corpus.pipeline.errors import BadFile
from corpus.pipeline.languages import LanguageClaim, is_known
from corpus.pipeline.metadata.access import is_blank, term_key, yes_or_no
from corpus.pipeline.metadata.occasion import year_cell
from corpus.pipeline.metadata.people import merged
from corpus.pipeline.metadata.statement import Participant, Statement
from corpus.pipeline.text import fold, nfc

_SIDES = {"left": 0, "l": 0, "right": 1, "r": 1}
_NO_LICENCE = {"no", "none", "tbd", "?"}
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]")


def statement_from(cells: Mapping[str, str], origin: str) -> Statement:
    """What the cells say, by column name. It has no targets yet."""
    values = {column: cleaned(text) for column, text in cells.items()}

    def cell(column: str) -> str:
        text = values.get(column, "")
        return "" if is_blank(text) else text

    def line(column: str) -> str:
        return " ".join(cell(column).split())

    return Statement(
        origin=origin,
        scope="row",
        collection=line("collection"),
        session=line("session"),
        permanent_id=line("permanent_id"),
        steward=line("steward"),
        languages=claims(cell("language"), cell("iso639_3"), cell("glottocode"), cell("variety")),
        genre=line("genre"),
        location=line("place"),
        year=year_cell(line("year")),
        access=access_terms([values.get("access", "")]),
        licence="" if term_key(cell("licence")) in _NO_LICENCE else line("licence"),
        participants=_participants(cell("speakers"), cell("credited"), cell("channels")),
        is_consent=yes_or_no(cell("is_consent")),
        snr=decibels(cell("snr")),
        c50=decibels(cell("c50")),
    )


def decibels(cell: str) -> float | None:
    """As people write them: "-3.5", "−3,5 dB". No estimate reaches a thousand."""
    number = re.sub(r"\s|db$", "", cell.lower()).replace(",", ".").replace("−", "-")
    if number in ("", "nan"):
        return None
    is_number = re.fullmatch(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", number)
    if not is_number or abs(float(number)) >= 1000:
        raise BadFile(f"“{cell[:40]}” is not a number of decibels, as SNR and C50 must be.")
    return float(number)


def cleaned(cell: str) -> str:
    return nfc(_INVISIBLE.sub("", cell)).strip()


def access_terms(cells: Iterable[str]) -> tuple[str, ...]:
    """An access of "unknown" is not an empty cell, which a flag could fill."""
    return tuple(" ".join(cell.split()) for cell in cells if term_key(cell))


def claims(
    names: str, iso639_3: str = "", glottocodes: str = "", varieties: str = ""
) -> tuple[LanguageClaim, ...]:
    """Several languages stand side by side: the second code belongs to the second name."""
    codes = [re.split("[;,/|\n]", text) for text in (iso639_3, glottocodes)]
    listed = _language_names(names, expected=max(map(len, codes)))

    found = [
        LanguageClaim(*(" ".join(part.split()) for part in parts))
        for parts in zip_longest(listed, *codes, varieties.split(";"), fillvalue="")
    ]
    return tuple(dict.fromkeys(claim for claim in found if claim != LanguageClaim()))


def _language_names(text: str, expected: int) -> list[str]:
    if ";" in text or "\n" in text:
        return re.split("[;\n]", text)

    # A comma or a slash may be part of one name: "Zapotec, Isthmus", "/Xam".
    parts = re.split(r"[,/&+](?![^(]*\))| and ", text)
    if len(parts) == 1 or is_known(text):
        return [text]

    is_list = len(parts) == expected or all(map(is_known, parts[1:]))
    return parts if is_list else [text]


def _items(text: str) -> list[str]:
    """Commas divide a list only where nothing else does, so "Quieta, Sandra;" is one name."""
    parts = re.split("[;|\n]" if re.search("[;|\n]", text) else r",(?![^(]*\))| & ", text)
    return [" ".join(part.split()) for part in parts if part.strip()]


def _participants(speakers: str, credited: str, channels: str) -> tuple[Participant, ...]:
    people = []
    for item in _items(speakers):
        *labels, name = (part.strip() for part in re.split("[=:]", item))
        if name:
            people.append(Participant(name, aliases=tuple(filter(None, labels))))

    if yes_or_no(credited):
        people = [replace(person, credited=True) for person in people]
    elif yes_or_no(credited) is None:
        people += [Participant(name, is_speaker=False, credited=True) for name in _items(credited)]

    for item in _items(channels):
        name, _, side = (part.strip() for part in item.rpartition("="))
        channel = int(side) - 1 if re.fullmatch("[1-9][0-9]?", side) else _SIDES.get(fold(side))
        if name and channel is not None:
            people.append(Participant(name, is_speaker=False, channel=channel))

    return merged(people)


def language_cells(languages: Sequence[LanguageClaim]) -> dict[str, str]:
    """The cells that read back as these claims."""
    return {
        "language": _listed([claim.name for claim in languages]),
        "iso639_3": _listed([claim.iso639_3 for claim in languages]),
        "glottocode": _listed([claim.glottocode for claim in languages]),
        "variety": _listed([claim.variety for claim in languages]),
    }


def participant_cells(people: Sequence[Participant]) -> dict[str, str]:
    """The cells that read back as these speakers, with their codes among their aliases."""
    speakers = ["=".join((*one.labels[1:], one.name)) for one in people if one.is_speaker]
    channels = [f"{one.name}={one.channel + 1}" for one in people if one.channel is not None]
    return {
        "speakers": _listed(speakers),
        "credited": _listed([one.name for one in people if one.credited]),
        "channels": _listed(channels),
    }


def _listed(items: Sequence[str]) -> str:
    if len(items) == 1 and "," in items[0]:
        return f"{items[0]};"
    return "; ".join(items) if any(items) else ""
