"""CTC models: their letters, their layers, their decoding and their fine-tuning."""
