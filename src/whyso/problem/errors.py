"""The errors that whyso raises. Each message is complete and meant for the user."""


class WhysoError(Exception):
    """The base of every error that whyso raises on purpose."""


class InvalidInput(WhysoError, ValueError):
    """A question, problem or file is malformed."""


class LimitExceeded(InvalidInput):
    """The input is past a stated size limit."""


class NotSetUp(WhysoError):
    """Something that the method needs, such as the reader's weights, is not available."""


class ModelFailed(WhysoError):
    """The language model could not be reached, refused the call, or sent something that is no reply."""


class BudgetSpent(WhysoError):
    """A question has used up its time, calls or tokens. `ask` turns this into an `unreadable` answer."""
