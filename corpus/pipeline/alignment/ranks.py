"""A transcript's place among those of its language, in thousandths. The worst has 0."""

PLACES = 1000
UNRANKED = PLACES  # so that it comes after all the others
