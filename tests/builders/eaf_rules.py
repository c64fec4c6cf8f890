"""Check an ELAN file against ELAN's rules, with no help from the code that wrote it."""

from collections import Counter, defaultdict
from itertools import pairwise

from lxml import etree

SIDES = ("TIME_SLOT_REF1", "TIME_SLOT_REF2")
ANNOTATIONS = ("ALIGNABLE_ANNOTATION", "REF_ANNOTATION")


def faults(data):
    """How often each rule is broken."""
    root = etree.fromstring(data)
    found = Counter(_id_faults(root))

    times = {s.get("TIME_SLOT_ID"): s.get("TIME_VALUE") for s in root.iter("TIME_SLOT")}
    times = {name: None if time is None else int(time) for name, time in times.items()}
    aligned = [time for time in times.values() if time is not None]
    found["slots out of order"] += aligned != sorted(aligned)

    rules = {
        t.get("LINGUISTIC_TYPE_ID"): t.get("CONSTRAINTS") for t in root.iter("LINGUISTIC_TYPE")
    }
    tiers = {tier.get("TIER_ID"): tier for tier in root.iter("TIER")}
    for tier in tiers.values():
        rule = rules.get(tier.get("LINGUISTIC_TYPE_REF"), "undeclared")
        parent = tiers.get(tier.get("PARENT_REF"))
        found["wrong type"] += rule == "undeclared" or (rule is None) != (parent is None)
        found.update(_time_faults(tier, parent, rule, times))
        if parent is not None:
            found.update(_reference_faults(tier, parent, rule))
    return +found


def _id_faults(root):
    ids = root.xpath("//@ANNOTATION_ID | //@TIME_SLOT_ID")
    yield from ["repeated id"] * (len(ids) - len(set(ids)))
    names = root.xpath("TIER/@TIER_ID")
    yield from ["repeated tier"] * (len(names) - len(set(names)))

    references = [*SIDES, "ANNOTATION_REF", "PREVIOUS_ANNOTATION", "REF1", "REF2"]
    wanted = {each for name in references for each in root.xpath(f"//@{name}")}
    yield from ["dangling reference"] * len(wanted - set(ids))
    yield from ["unused slot"] * len(set(root.xpath("//@TIME_SLOT_ID")) - wanted)

    numbers = [int(name[1:]) for name in ids if name[0] == "a" and name[1:].isdecimal()]
    for last in root.xpath("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']/text()"):
        if max(numbers, default=0) > int(last):
            yield "id past the last used"


def _edges(tier):
    return [tuple(map(each.get, SIDES)) for each in tier.iter("ALIGNABLE_ANNOTATION")]


def _spans(edges, times):
    spans = [(times.get(start), times.get(end)) for start, end in edges]
    return sorted(span for span in spans if None not in span)


def _time_faults(tier, parent, rule, times):
    edges = _edges(tier)
    spans = _spans(edges, times)
    yield from ("no length" for start, end in spans if start >= end)
    yield from ("overlap" for one, other in pairwise(spans) if one[1] > other[0])

    place = {name: number for number, name in enumerate(times)}
    for start, end in edges:
        if None in (times.get(start), times.get(end)) and place.get(start, 0) >= place.get(end, 1):
            yield "unaligned slot out of order"

    if rule == "Included_In" and parent is not None:
        around = _spans(_edges(parent), times)
        for start, end in spans:
            if not any(first <= start and end <= last for first, last in around):
                yield "outside its parent"
    if rule == "Time_Subdivision" and parent is not None:
        yield from _chain_faults(edges, _edges(parent))


def _chain_faults(edges, parents):
    following = dict(edges)
    yield from ["forked subdivision"] * (len(edges) - len(following))
    for start, end in parents:
        slot = start
        while slot != end and slot in following:
            slot = following.pop(slot)
        if slot not in (start, end):
            yield "gap in a subdivision"
    yield from ["part without a parent"] * len(following)


def _reference_faults(tier, parent, rule):
    above = {each.get("ANNOTATION_ID") for each in parent.iter(ANNOTATIONS)}
    groups = defaultdict(list)
    for each in tier.iter("REF_ANNOTATION"):
        groups[each.get("ANNOTATION_REF")].append(each)

    for target, group in groups.items():
        if target not in above:
            yield "parent on another tier"
        if rule == "Symbolic_Association" and len(group) > 1:
            yield "doubled association"

        following = {each.get("PREVIOUS_ANNOTATION"): each.get("ANNOTATION_ID") for each in group}
        name, steps = None, 0
        while name in following:
            name, steps = following.pop(name), steps + 1
        if steps != len(group):
            yield "broken chain"


def words_beside(data, is_transcription):
    """Every word on the other tiers, with how often it stands there."""
    tiers = etree.fromstring(data).iter("TIER")
    others = (tier for tier in tiers if not is_transcription(tier.get("TIER_ID")))
    return Counter(word for tier in others for word in " ".join(tier.itertext()).split())
