"""The statistics: estimates of support, and the figures of the report with their intervals."""
