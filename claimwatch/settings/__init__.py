"""Settings, watchlists and cases, as people write them."""
