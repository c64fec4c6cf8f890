"""Corrections such as reviewers make, drawn at random."""

from collections import Counter

from corpus.pipeline.annotations.read import read_annotations
from corpus.pipeline.annotations.utterances import utterances
from corpus.pipeline.spans import Span
from corpus.pipeline.write_back.eaf import Correction, Line, corrected_eaf
from tests.builders.eaf_rules import faults


def line(tier, start, end, text):
    return Line(tier, Span(start, end), text)


def lines_of(path, *tiers):
    document = read_annotations(path)
    return [Line(tier, u.span, u.text) for tier in tiers for u in utterances(document, tier)]


def random_corrections(random, lines, speakers):
    """Of one tier's lines. None reaches into a neighbour, but some take all of a pause."""
    corrections = []
    index = free = 0
    while index < len(lines):
        before = lines[index : index + random.choice([1, 1, 1, 2, 3])]
        index += len(before)
        start, end = before[0].span.start, max(each.span.end for each in before)

        if random.random() < 0.6:
            limit = lines[index].span.start if index < len(lines) else end + 500
            third = (end - start) // 3
            start = random.choice([start, max(free, start - 300), start + random.randint(0, third)])
            end = random.choice([end, min(limit, end + 300), end - random.randint(0, third)])
            after = _pieces(random, before, Span(start, max(end, start + 1)), speakers)
            corrections.append(Correction(tuple(before), after))
            end = after[-1].span.end
        free = end
    return corrections


def _pieces(random, before, span, speakers):
    words = " ".join(each.text for each in before).split()
    for _ in range(random.randint(0, 2)):
        place = random.randrange(len(words))
        new = random.choice([["ŋá<&>"], [words[place], "ǃxũ"], [], [words[place] + "ː"]])
        words[place : place + 1] = new
        words = words or ["eh"]

    tier = before[0].tier
    if len(before) == 1 and random.random() < 0.3:
        return (before[0]._replace(text=" ".join(words)),)

    count = min(random.choice([1, 1, 2, 3]), len(words), span.length)
    edges = [span.start + span.length * n // count for n in range(count + 1)]
    return tuple(
        Line(
            random.choice(speakers) if random.random() < 0.25 else tier,
            Span(edges[n], edges[n + 1]),
            " ".join(words[len(words) * n // count : len(words) * (n + 1) // count]),
        )
        for n in range(count)
    )


def outcome(source, result, tiers, corrections):
    """The lines that should be read from the result, those that are, and the number set aside."""
    names = [tier.name for tier in read_annotations(result).tiers if " (corrected" in tier.name]
    aside = Counter(
        each._replace(tier=each.tier.partition(" (corrected")[0])
        for each in lines_of(result, *names)
    )

    wanted = Counter(lines_of(source, *tiers))
    found = Counter(lines_of(result, *tiers)) + aside
    set_aside = 0
    for correction in corrections:
        wanted.update(correction.after)
        if correction.after[0] in aside:
            set_aside += 1
        else:
            wanted.subtract(correction.before)
    return +wanted, found, set_aside


def change(before, *after, tier="tx@A"):
    """Rows are `(start, end, text)`, with the tier in front if it is another."""

    def lines(rows):
        return tuple(line(*row) if len(row) == 4 else line(tier, *row) for row in rows)

    return Correction(lines(before), lines(after))


def corrected(path, *corrections):
    """The path of the corrected file, which breaks no rule that its source kept."""
    result = path.with_name("corrected.eaf")
    result.write_bytes(corrected_eaf(path, corrections))
    assert faults(result.read_bytes()) - faults(path.read_bytes()) == {}
    return result
