"""Keeping material out while a request is open, and erasing it for good when it is upheld."""

# Functions of higher apps, by name. Each takes an Extent, and the ids of the blanked decisions.
ERASERS: list[str] = []
