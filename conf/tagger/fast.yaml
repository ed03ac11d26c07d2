engine: fast
