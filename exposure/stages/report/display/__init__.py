"""Shows a study's summary as sentences, tables and plots, in a terminal and on an HTML page."""
