"""The stories that are measured, generated from a seed."""
