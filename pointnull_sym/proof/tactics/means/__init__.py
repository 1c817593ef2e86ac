"""The tactics for means: their values, their existence, and relations between them."""
