"""What the commands in `commands/` do. Each module is loaded only when its command runs."""
