"""The one training loop. `examples` and `progress` can be imported without torch."""
