"""One short story in each of the ways that ELAN users lay out their tiers."""

from itertools import pairwise

from lxml import etree

from corpus.pipeline.annotations.read import read_annotations
from tests.builders.eaf import EafTier, write_eaf

STORY = [
    (1000, 2000, "ŋaru kitewa molo"),
    (2000, 3000, "tembu wolisa"),
    (4000, 6000, "kuru pela sikatu rumo"),
    (7000, 8000, "barinu kesu"),
]
REPLY = [(3100, 3900, "ee ŋaru"), (9000, 9500, "tanu")]


def _words(rows):
    return [text.split() for _, _, text in rows]


def _glosses(rows):
    return [word.upper() for words in _words(rows) for word in words]


def _translations(rows):
    return [f"line{start}" for start, _, _ in rows]


def _numbered(rows):
    return [(start, end, f"n{start}") for start, end, _ in rows]


def _timed_words(rows):
    result = []
    for (start, end, _), words in zip(rows, _words(rows), strict=True):
        edges = [start + (end - start) * n // len(words) for n in range(len(words) + 1)]
        result += [(*span, word) for span, word in zip(pairwise(edges), words, strict=True)]
    return result


def _plain(rows):
    return [
        ("tx", rows, ""),
        ("ft", _translations(rows), "tx"),
        ("wd", _words(rows), "tx"),
        ("ge", _glosses(rows), "wd"),
    ]


def _under_ref(rows):
    return [
        ("ref", _numbered(rows), ""),
        ("tx", [text for _, _, text in rows], "ref"),
        ("ft", _translations(rows), "ref"),
        ("wd", _timed_words(rows), "ref"),
        ("ge", _glosses(rows), "wd"),
    ]


def _words_only(rows):
    return [("ref", _numbered(rows), ""), ("tx", _words(rows), "ref"), ("ge", _glosses(rows), "tx")]


def _timed_words_only(rows):
    words = _timed_words(rows)
    return [("ref", _numbered(rows), ""), ("tx", words, "ref"), ("ge", _glosses(rows), "tx")]


def _timed_words_below(rows):
    return [("tx", rows, ""), ("wd", _timed_words(rows), "tx"), ("ge", _glosses(rows), "wd")]


def _in_paragraphs(rows):
    paragraph = (rows[0][0] - 50, rows[-1][1] + 50, "paragraph")
    return [("ref", [paragraph], ""), ("tx", rows, "ref"), ("ft", _translations(rows), "tx")]


# The tiers; which of them is a time subdivision; and whether its inner slots are aligned.
LAYOUTS = {
    "plain": (_plain, "", True),
    "under ref": (_under_ref, "", True),
    "words": (_words_only, "", True),
    "unaligned words": (_timed_words_only, "tx", False),
    "aligned words": (_timed_words_only, "tx", True),
    "unaligned words below": (_timed_words_below, "wd", False),
    "aligned words below": (_timed_words_below, "wd", True),
    "in paragraphs": (_in_paragraphs, "", True),
}


def write_story(path, layout, other_layout=None):
    """Speaker A tells the story on `tx@A`, and B replies on `tx@B`."""
    speakers = [("A", STORY, LAYOUTS[layout]), ("B", REPLY, LAYOUTS[other_layout or layout])]
    tiers = [
        EafTier(f"{name}@{speaker}", own, parent and f"{parent}@{speaker}", speaker)
        for speaker, rows, (build, _, _) in speakers
        for name, own, parent in build(rows)
    ]

    root = etree.parse(write_eaf(path, tiers)).getroot()
    last = etree.SubElement(root.find("HEADER"), "PROPERTY", NAME="lastUsedAnnotationId")
    last.text = "500"
    for speaker, _, (_, subdividing, is_aligned) in speakers:
        _share_slots(root, speaker, subdividing, is_aligned)
    _order_slots(root)

    etree.indent(root, "    ")
    path.write_bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True))
    return path


def _share_slots(root, speaker, subdividing, is_aligned):
    """Neighbours on the top tier share a slot, as do the parts of a time subdivision."""
    slots = {slot.get("TIME_SLOT_ID"): slot for slot in root.iter("TIME_SLOT")}
    top = root.xpath(f"TIER[@PARTICIPANT='{speaker}' and not(@PARENT_REF)]")
    below = root.xpath(f"TIER[@TIER_ID='{subdividing}@{speaker}']")

    shared = {}
    for tier in top + below:
        for each in tier.iter("ALIGNABLE_ANNOTATION"):
            for side in ("TIME_SLOT_REF1", "TIME_SLOT_REF2"):
                slot = slots[each.get(side)]
                first = shared.setdefault(slot.get("TIME_VALUE"), slot)
                each.set(side, first.get("TIME_SLOT_ID"))
                if first is not slot:
                    slot.getparent().remove(slot)
                elif tier in below and not is_aligned:
                    slot.set("unaligned", "")

    for tier in below:
        declared = root.find(f"*[@LINGUISTIC_TYPE_ID='{tier.get('LINGUISTIC_TYPE_REF')}']")
        declared.set("CONSTRAINTS", "Time_Subdivision")


def _order_slots(root):
    order = root.find("TIME_ORDER")
    order[:] = sorted(order, key=lambda slot: int(slot.get("TIME_VALUE")))
    for slot in order:
        if slot.attrib.pop("unaligned", None) is not None:
            del slot.attrib["TIME_VALUE"]


def rows_of(path):
    """Each tier's `(start, end, text)`, as Tiercel reads them."""
    tiers = read_annotations(path).tiers
    return {tier.name: [(*span, text) for span, text in tier.annotations] for tier in tiers}
