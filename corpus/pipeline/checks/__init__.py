"""Named checks on a segment, and the confidence that they add up to."""
