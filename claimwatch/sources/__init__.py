"""Collectors: one file a source, one plain registry, one shared fetcher."""
