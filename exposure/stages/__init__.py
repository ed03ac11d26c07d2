"""One module per stage: read tables, call the domain, write tables."""
