"""Its rows are in `corpus`, which applies what they hold."""

import corpus.models.timing  # noqa: F401
