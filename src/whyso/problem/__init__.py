"""Problem and Answer, and the notation that a Problem is written in."""
