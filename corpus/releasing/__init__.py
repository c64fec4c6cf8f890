"""From a recipe to what a release holds, and from a release to those who download it."""

# Each names a `corpus.releasing.side_tables.SideTable`. A higher app adds its own.
SIDE_TABLES = ["corpus.releasing.side_tables.QUALITY", "corpus.releasing.word_times.WORDS"]
