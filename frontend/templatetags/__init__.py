"""Tags and filters that a template loads by name."""
