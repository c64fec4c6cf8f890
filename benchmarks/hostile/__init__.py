"""Trials of the readers on input that is broken, or as large as the limits allow."""
