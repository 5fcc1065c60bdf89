"""Explaining and rewriting stories, with their causal structure written as a program (Liu et al. 2025)."""
