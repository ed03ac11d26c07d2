"""Delta tables, their schemas, and the records that make work resumable."""
