"""Evaluations over HTTP. Each has a folder under WHYSO_HOME, and runs in a process of its own."""
