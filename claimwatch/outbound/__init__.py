"""What every call to an outside service shares: pacing, retries, metering and secrets."""
