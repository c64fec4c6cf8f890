"""How right each part of the method is, on real data."""
