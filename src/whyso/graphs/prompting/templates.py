"""Prompt files, and putting text into them without it being read as anything but text."""

import re
from dataclasses import dataclass
from importlib.resources import files

_SLOT = re.compile(r"\{\{([a-z_]+)\}\}")


@dataclass(frozen=True)
class Template:
    """A prompt whose slots are written `{{name}}`. Single braces and dollar signs mean nothing."""

    text: str

    def fill(self, **values: object) -> str:
        slots = set(_SLOT.findall(self.text))
        if slots != values.keys():
            raise TypeError(f"The prompt takes {sorted(slots)}, and was given {sorted(values)}.")
        # One pass, so a slot's name inside a value stays as it was written.
        return _SLOT.sub(lambda slot: str(values[slot[1]]), self.text)


def load_template(package: str, name: str) -> Template:
    """The file `name` in `package`. Call this on import, so that no node reads the disk on the event loop."""
    return Template(files(package).joinpath(name).read_text(encoding="utf-8").strip())


def fenced(text: str) -> str:
    """The text inside a fence that nothing in it can close."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest + 1)
    return f"{fence}\n{text}\n{fence}"
