"""Keeping material out while a request is open, and erasing it for good when it is upheld."""
