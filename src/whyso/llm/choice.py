"""Which model a question goes to. This loads nothing, so that having no model costs nothing."""

import os
from typing import TYPE_CHECKING, TypeAlias

from whyso.problem.errors import InvalidInput

if TYPE_CHECKING:
    from langchain_core.language_models import LanguageModelLike

Choice: TypeAlias = "str | LanguageModelLike"

NO_MODEL = "This method needs a language model, and none is set. Name one with WHYSO_MODEL or --model."


def chosen_model(model: "Choice | None" = None) -> "Choice | None":
    """The caller's model, or else the one that WHYSO_MODEL names, or None."""
    if model is None:
        model = os.environ.get("WHYSO_MODEL", "").strip() or None
    if isinstance(model, str):
        if not model.strip() or not model.isprintable():
            raise InvalidInput(f"{model!r} is not the name of a model.")
        if model.strip().lower().startswith(("http://", "https://")):
            raise InvalidInput("The model is named by its name, not by a URL. The URL goes in OPENAI_BASE_URL.")
        return model.strip()
    if model is not None and (isinstance(model, type) or not hasattr(model, "ainvoke")):
        raise InvalidInput(f"The model must be a name or a LangChain chat model, not {type(model).__name__}.")
    return model
