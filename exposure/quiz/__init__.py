"""Questions, prompts and scores."""
