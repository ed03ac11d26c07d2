"""What Exposure knows of languages: their packs, letters, names, dates and sentences."""
