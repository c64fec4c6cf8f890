"""Who speaks when in a recording that nobody has transcribed."""
