"""whyso as a tool in other agents: over MCP, in LangChain, and as a LangGraph subgraph."""
