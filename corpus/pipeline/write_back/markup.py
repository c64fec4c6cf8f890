"""Save an edited XML tree in its source's own spelling, so that a diff shows only the edits.

A serializer would respell the whole file: ELAN wraps long tags, and other programs choose their
own line ends, quotes and character references.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from corpus.pipeline.errors import BadFile
from corpus.pipeline.xml_files import Element, parse_xml

# Only ever run on text that has parsed, so it need not notice faults.
_TOKEN = re.compile(
    r"""
    <!--.*?--> | <!\[CDATA\[.*?\]\]> | <\?.*?\?> | <!(?:[^"'>\[]++|"[^"]*+"|'[^']*+')*+
    | (?P<close></[^>]++>)
    | (?P<open><(?:[^"'>]++|"[^"]*+"|'[^']*+')++>)
    """,
    re.VERBOSE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(\s+)([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
_IN_TEXT = {"\r": "&#13;"}
_IN_ATTRIBUTE = {**_IN_TEXT, '"': "&quot;", "\n": "&#10;", "\t": "&#9;"}

# These codecs keep a byte order mark as a character, and so write it back.
_UTF_16 = {
    b"\xff\xfe": "utf-16-le",
    b"<\0": "utf-16-le",
    b"\xfe\xff": "utf-16-be",
    b"\0<": "utf-16-be",
}


@dataclass(slots=True)
class _Original:
    attributes: dict[str, str]
    text: str | None
    children: list[Element]
    lead: str  # the white space and comments before it
    opening: str
    rest: str = ""  # what follows its last child, or all its content if it has none
    closing: str = ""


class Markup:
    """Edit `root` freely, then call `saved`."""

    def __init__(self, path: Path) -> None:
        self.root = parse_xml(path)
        data = path.read_bytes()
        self._encoding = _UTF_16.get(data[:2]) or self.root.getroottree().docinfo.encoding
        try:
            source = data.decode(self._encoding)
        except (LookupError, UnicodeError):
            raise BadFile("The file's encoding cannot be written. Save it as UTF-8.") from None

        self._originals: dict[Element, _Original] = {}
        self._ending = self._scan(source)

        lead = self._originals[self.root[0]].lead if len(self.root) else ""
        self._indent = lead[len(lead.rstrip(" \t")) :]
        self._newline = "\r\n" if "\r\n" in lead else "\n" if "\n" in lead else ""

    def saved(self) -> bytes:
        text = "".join(self._written(self.root, 0)) + self._ending
        return text.encode(self._encoding, "xmlcharrefreplace")

    def _scan(self, source: str) -> str:
        elements = self.root.iter("*")
        unclosed: list[_Original] = []
        position = 0

        for token in _TOKEN.finditer(source):
            if not token.lastgroup:
                continue
            between, position = source[position : token.start()], token.end()

            if token.lastgroup == "close":
                original = unclosed.pop()
                original.rest, original.closing = between, token[0]
                continue

            element = next(elements)
            children = list(element.iterchildren("*")) if len(element) else []
            original = _Original(dict(element.items()), element.text, children, between, token[0])
            self._originals[element] = original
            if not token[0].endswith("/>"):
                unclosed.append(original)
        return source[position:]

    def _written(self, element: Element, depth: int) -> Iterator[str]:
        margin = self._newline + self._indent * depth
        original = self._originals.get(element) or _Original(
            {}, None, [], margin, f"<{element.tag!s}/>"
        )
        opening = _opening(original, dict(element.items()))
        children = list(element.iterchildren("*")) if len(element) else []

        rest, closing = original.rest, original.closing
        if element.text != original.text:
            rest = escape(element.text or "", _IN_TEXT)
        if children and not original.children:
            rest = rest.rstrip() + margin
        if not closing and (rest or children):
            opening, closing = opening[:-2].rstrip() + ">", f"</{element.tag!s}>"

        yield original.lead + opening
        for child in children:
            yield from self._written(child, depth + 1)
        if children != original.children:
            yield from self._orphaned_comments(original)
        yield rest + closing

    def _orphaned_comments(self, original: _Original) -> Iterator[str]:
        for child in original.children:
            lead = self._originals[child].lead
            if child.getparent() is None and "<" in lead:
                yield lead.rstrip()


def _opening(original: _Original, attributes: dict[str, str]) -> str:
    old = original.attributes
    if attributes == old:
        return original.opening

    def spelt(name: str) -> str:
        return f'{name}="{escape(attributes[name], _IN_ATTRIBUTE)}"'

    def updated(match: re.Match[str]) -> str:
        space, name = match.groups()
        if attributes.get(name) == old.get(name):
            return match[0]
        return space + spelt(name) if name in attributes else ""

    tag = _ATTRIBUTE.sub(updated, original.opening)
    end = len(tag.rstrip("/> \t\r\n"))
    added = "".join(f" {spelt(name)}" for name in attributes if name not in old)
    return tag[:end] + added + tag[end:]
