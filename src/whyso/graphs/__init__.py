"""One LangGraph state machine per method, behind one entry point."""
