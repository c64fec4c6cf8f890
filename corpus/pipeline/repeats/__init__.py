"""Text that a machine made, or that stands in more than one place."""
