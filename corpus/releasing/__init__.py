"""From a recipe to what a release holds, and from a release to those who download it."""
