"""Deep checks and research reports: two short workflows over one set of roles."""
