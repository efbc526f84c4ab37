"""The steps from claim to ruling."""
