"""A seeded corpus with the size and long tail of the published one, and no audio."""
