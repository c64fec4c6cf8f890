"""The representation probe of ML-SUPERB: its settings, clips, tasks and overall score."""
