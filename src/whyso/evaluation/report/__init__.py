"""A run as people read it: report.html, report.md, and two CSV files."""
