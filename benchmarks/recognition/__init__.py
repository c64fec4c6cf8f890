"""Training and transcription, timed beside the stock transformers recipes."""
