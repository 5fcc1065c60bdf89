"""A LangGraph agent that calls whyso's `solve`, gets the call wrong, and mends it.

The model is scripted, so this runs with no key. For a real one: ChatOpenAI(model=...).bind_tools(tools).
"""

from langchain_core.language_models import FakeMessagesListChatModel
from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

import whyso

problem = {
    "graph": ["faulty -> flagged"],
    "facts": ["P(faulty=1) = 1/200", "P(flagged=1 | faulty=1) = 90%", "P(flagged=1 | faulty=0) = 3%"],
    "query": "P(faulty=1 | flagged=1)",
}
mistaken = problem | {"facts": [*problem["facts"], "flagged = 1"], "query": "P(faulty=1)"}
model = FakeMessagesListChatModel(
    responses=[
        AIMessage("", tool_calls=[{"id": "1", "name": "solve", "args": mistaken}]),
        AIMessage("", tool_calls=[{"id": "2", "name": "solve", "args": problem}]),
        AIMessage("About 13%: most flagged parts are sound."),
    ]
)

tools = whyso.langchain_tools()
agent = (
    StateGraph(MessagesState)
    .add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
    .add_node("tools", ToolNode(tools))
    .add_edge(START, "model")
    .add_conditional_edges("model", tools_condition)
    .add_edge("tools", "model")
    .compile()
)

question = "1 in 200 parts is faulty. Our scanner flags 90% of those and 3% of the rest. It flagged one. Is it faulty?"
for message in agent.invoke({"messages": [question]})["messages"]:
    message.pretty_print()
