"""Finding text in any script: its forms, what is asked for, and signatures to skip by."""
