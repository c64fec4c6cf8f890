from benchmarks.inputs.short_sessions import short_sessions

__all__ = ["short_sessions"]
