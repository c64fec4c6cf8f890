"""A small network that learns on top of a frozen speech encoder."""
