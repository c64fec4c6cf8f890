"""Finding segments by their text and their fields."""
