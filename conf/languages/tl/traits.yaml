# Tagalog.
frequencies: fil
