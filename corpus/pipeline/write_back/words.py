"""Write lines on a tier that holds them word by word. A word that stays keeps its glosses."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, product

from corpus.pipeline.text import nfc
from corpus.pipeline.write_back.graph import Graph, Node, Tier

# The reader joins pieces with one space. Any other white space must stay inside a piece.
_JOINT = re.compile(r"(?<=\S) (?=\S)")
_MAX_COMPARED = 400  # pairs of words; a longer passage that was retyped is paired off in order


def spread(
    graph: Graph, cells: list[Node], path: list[Tier], lines: Sequence[tuple[Node, str]]
) -> None:
    """Deal `cells`, which are on `path[0]` and have their text on `path[-1]`, among the lines."""
    texts = {cell: text_of(cell.below(path[1:])) for cell in cells}
    words = [(parent, word) for parent, text in lines for word in _words(text)]
    one_word_each = not any(map(_JOINT.search, texts.values()))
    owners = _owners(texts, [word for _, word in words], one_word_each)

    for parent, _ in lines:
        parent.children[path[0]] = []
    unused = _unused_after(cells, set(owners))
    _keep_or_remove(graph, unused.pop(None), path, lines[0][0])

    pairs = zip(owners, words, strict=True)
    for (owner, parent), run in groupby(pairs, lambda pair: (pair[0], pair[1][0])):
        own = [word for _, (_, word) in run]
        if owner is not None and owner in unused:
            _write(parent.adopt(owner), path, " ".join(own))
            _keep_or_remove(graph, unused.pop(owner), path, parent)
        else:
            for text in own if one_word_each else [" ".join(own)]:
                _write(parent.adopt(Node(path[0])), path, text)


def retext(pieces: list[Node], text: str) -> None:
    """Share the text among the pieces, without adding or removing any."""
    texts = {piece: nfc(piece.text) for piece in pieces}
    words = _words(text)

    shares: dict[Node, list[str]] = {piece: [] for piece in pieces}
    for owner, word in zip(_owners(texts, words, one_word_each=False), words, strict=True):
        shares[owner or pieces[0]].append(word)
    for piece, share in shares.items():
        if " ".join(share) != texts[piece]:
            piece.text = " ".join(share)


def _words(text: str) -> list[str]:
    return _JOINT.split(text) if text else []


def text_of(pieces: list[Node]) -> str:
    return nfc(" ".join(piece.text for piece in pieces if piece.text))


def _write(cell: Node, path: list[Tier], text: str) -> None:
    retext(cell.below(path[1:]) or [cell.grow(path[1:])], text)


def _owners(texts: dict[Node, str], new: list[str], one_word_each: bool) -> list[Node | None]:
    """For each new word, the annotation that it was in. Among phrases it joins its neighbour."""
    old = [word for text in texts.values() for word in _words(text)]
    holders = [node for node, text in texts.items() for _ in _words(text)]

    owners: list[Node | None] = [None] * len(new)
    for _, i, i_end, j, j_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        for was, now in _paired(old, new, range(i, i_end), range(j, j_end)):
            owners[now] = holders[was]

    if not one_word_each:
        last = next(filter(None, owners), None)
        for index, owner in enumerate(owners):
            last = owners[index] = owner or last
    return owners


def _paired(old: list[str], new: list[str], was: range, now: range) -> Iterator[tuple[int, int]]:
    """Where words were also added or dropped, spelling shows which is which."""
    if len(was) == len(now) or not 0 < len(was) * len(now) <= _MAX_COMPARED:
        yield from zip(was, now, strict=False)
        return

    i, j = max(product(was, now), key=lambda p: SequenceMatcher(None, old[p[0]], new[p[1]]).ratio())
    yield from _paired(old, new, range(was.start, i), range(now.start, j))
    yield i, j
    yield from _paired(old, new, range(i + 1, was.stop), range(j + 1, now.stop))


def _unused_after(cells: list[Node], used: set[Node | None]) -> dict[Node | None, list[Node]]:
    """The cells left without a word, under the last one before them that has one."""
    result: dict[Node | None, list[Node]] = {None: []}
    following = result[None]
    for cell in cells:
        if cell in used:
            following = result[cell] = []
        else:
            following.append(cell)
    return result


def _keep_or_remove(graph: Graph, cells: list[Node], path: list[Tier], parent: Node) -> None:
    """A dropped word stays as an empty annotation if anything else is written under it."""
    for cell in cells:
        pieces = cell.below(path[1:])
        was_empty = not text_of(pieces)
        for piece in pieces:
            piece.text = ""

        if was_empty or any(node.text or node.read("EXT_REF") for node in cell.family()):
            parent.adopt(cell)
        else:
            graph.removed.update(dict.fromkeys(cell.family(), parent))
