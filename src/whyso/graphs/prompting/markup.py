"""Markdown and LaTeX, taken off a reply."""

import re

BOX = "⟦"
BOX_END = "⟧"

_STYLED = re.compile(r"\\(?:text(?:bf|it|rm|sf|tt)?|math(?:bf|rm|it|sf)|boldsymbol|mbox) ?\{([^{}]{0,400}+)\}")
_FRACTION = re.compile(r"(\d ?)?\\[dt]?frac ?(?:\{([^{}]{1,80}+)\}|(\d)) ?(?:\{([^{}]{1,80}+)\}|(\d))")
_BOXED = re.compile(
    r"\\(?:boxed|fbox) ?\{((?:[^{}]|\{[^{}]{0,80}+\}){0,400}+)\}|<(?:answer|result)>([^<]{0,400}+)</(?:answer|result)>"
)
# Stars between digits, or one between spaces, are arithmetic.
_DECORATION = re.compile(
    r"(?<![\d*])\*{2,}+|(?<=\d)\*++(?![\d(]| \d)|(?<![\w)*])\*(?=\S)|(?<=[^\s\d*])\*(?![\w(])"
    r"|__|\b_|_\b|```\w*|[`$✅❌✔\ufe0f]"
    r"|\\[()\[\]!]|\\(?:left|right|displaystyle)\b|</?(?:b|i|em|strong|u|p)>|<\|\w{1,20}\|>|</s>"
)
_LINE_LEAD = re.compile(r"^(?:[#>*•]++ ?)++")
_SPELLINGS = {
    "\\%": "%",
    "\\approx": "≈",
    "\\times": "×",
    "\\cdot": "×",
    "\\,": " ",
    "\\;": " ",
    "\\ ": " ",
    "{,}": ",",
    "−": "-",
    "‑": "-",
    "’": "'",
    "“": '"',
    "”": '"',
    "：": ":",
}


def plain_lines(text: str) -> list[str]:
    """The lines that are not blank, as plain text. What was boxed stands between BOX and BOX_END."""
    for _ in range(2):
        text = _STYLED.sub(r"\1", text)
    text = _FRACTION.sub(_fraction, text)
    text = _BOXED.sub(lambda box: BOX + " ".join((box[1] or box[2] or "").split()) + BOX_END, text)
    for spelling, plain in _SPELLINGS.items():
        text = text.replace(spelling, plain)
    lines = (_LINE_LEAD.sub("", " ".join(line.split())) for line in _DECORATION.sub("", text).splitlines())
    return [line for line in lines if line]


def _fraction(match: re.Match[str]) -> str:
    # The space keeps one and a half from reading as 11/2.
    whole = f"{match[1]} " if match[1] else ""
    above, below = (part.strip() for part in (match[2] or match[3], match[4] or match[5]))
    return whole + "/".join(part if re.fullmatch(r"-?[\d.]+", part) else f"({part})" for part in (above, below))


def clipped(text: str, most: int) -> str:
    """The text on one line, less its middle if it is longer than `most`."""
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[: most // 2]} … {line[-(most // 2) :]}"
