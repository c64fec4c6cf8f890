"""The pages for anyone: no account, cookie or script, and in five languages."""
