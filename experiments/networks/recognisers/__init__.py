"""Whisper and CTC recognisers. `transcripts` can be imported without torch."""
