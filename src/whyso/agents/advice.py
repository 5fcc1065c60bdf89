"""Tells a model how to mend a line of notation that did not parse."""

import re
import tomllib
from importlib.resources import files

_ADVICE = tomllib.loads((files("whyso.agents") / "advice.toml").read_text(encoding="utf-8"))["advice"]


def with_advice(complaint: str) -> str:
    """The parser's complaint, followed by the form that was probably meant."""
    advice = next((entry["say"] for entry in _ADVICE if re.search(entry["when"], complaint)), None)
    return f"{complaint}\n{advice}" if advice else complaint
