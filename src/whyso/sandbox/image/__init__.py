"""What goes into the sandbox's image."""
