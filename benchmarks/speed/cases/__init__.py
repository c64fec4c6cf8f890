"""Each module here is found by itself."""
