"""Readers that mark passages. None has tools, and none sets a label."""
