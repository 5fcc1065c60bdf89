"""Error analysis: reads a trace, by rules and with no model, for where it went wrong."""
