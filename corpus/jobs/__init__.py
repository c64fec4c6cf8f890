"""Running a build as jobs that survive the death of any process."""
