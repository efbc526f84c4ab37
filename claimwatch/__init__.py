"""Follow claims night after night. Models read; code decides."""
