"""Neural networks: where their files come from, and what runs them."""
