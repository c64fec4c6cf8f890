"""Whisper: its language tokens, its windows, its decoding and its fine-tuning."""
