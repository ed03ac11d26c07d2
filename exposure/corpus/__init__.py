"""Lists the shards of a corpus, splits them among tasks, and reads their documents."""
