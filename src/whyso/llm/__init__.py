"""The one place that talks to a chat model."""
