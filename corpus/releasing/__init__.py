"""From a recipe to what a release holds, and from a release to those who download it."""

# Each names a `corpus.side_tables.SideTable`. A higher app adds its own.
SIDE_TABLES = ["corpus.side_tables.QUALITY", "corpus.word_times.WORDS"]
