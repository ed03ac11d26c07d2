"""A study's Delta tables and their schemas, the records that let work resume, and the lock against a second run."""
