"""The numbers by which a model is trained, and by which a recogniser decodes."""
