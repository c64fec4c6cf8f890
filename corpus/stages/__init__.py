"""What each kind of job does. `corpus.jobs.kinds` gives their order."""
