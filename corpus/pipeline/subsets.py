"""The two subsets of a corpus."""

LABELLED, UNLABELLED = "labelled", "unlabelled"
SUBSETS = (LABELLED, UNLABELLED)
