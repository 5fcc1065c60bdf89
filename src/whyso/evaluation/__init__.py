"""Benchmarks, the runner and its reports. Labels never leave this package."""
