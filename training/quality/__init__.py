"""Fits the SNR and C50 network to speech in simulated rooms and noises."""
