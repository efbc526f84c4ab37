"""Types and decisions: no I/O, no clock, no model."""
