"""How noisy and how reverberant speech is."""
