"""Makes the synthetic archive that `tiercel demo` builds."""
