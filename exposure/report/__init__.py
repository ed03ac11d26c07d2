"""The summary, shown in a terminal and as a page."""
