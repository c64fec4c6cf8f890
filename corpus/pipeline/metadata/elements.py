"""Values from metadata XML, whatever its namespaces and the case of its tags."""

from collections.abc import Iterable, Iterator

from corpus.pipeline.metadata.access import is_blank
from corpus.pipeline.text import nfc
from corpus.pipeline.xml_files import Element


def tag(element: Element) -> str:
    """The local name in lower case, without `-` and `_`."""
    return _plain(str(element.tag))


def _plain(name: str) -> str:
    return name.rpartition("}")[2].lower().replace("-", "").replace("_", "")


def at(element: Element, path: str) -> list[Element]:
    """The elements at a path of tags. `a|b` is either tag, and `*` is any."""
    found = [element]
    for step in path.split("/"):
        tags = step.split("|")
        found = [child for one in found for child in one if step == "*" or tag(child) in tags]
    return found


def anywhere(element: Element, tags: str) -> Iterator[Element]:
    wanted = tags.split("|")
    return (one for one in element.iter() if tag(one) in wanted)


def values(elements: Iterable[Element]) -> tuple[str, ...]:
    """Their distinct texts, leaving out "Unspecified" and the like."""
    texts = (nfc(" ".join((element.text or "").split())) for element in elements)
    return tuple(dict.fromkeys(text for text in texts if not is_blank(text)))


def value(element: Element, *paths: str) -> str:
    """The first text at any of the paths."""
    return next((text for path in paths for text in values(at(element, path))), "")


def attribute(element: Element, name: str) -> str:
    return next((text.strip() for key, text in element.items() if _plain(key) == name), "")
