"""Which sources the checks flag most: counts for each recording, rankings, and their rows."""
