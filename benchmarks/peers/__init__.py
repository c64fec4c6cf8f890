"""What someone would run instead of Tiercel. These share no code with it."""
