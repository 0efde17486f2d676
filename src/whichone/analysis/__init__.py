"""A reader in, records out."""
