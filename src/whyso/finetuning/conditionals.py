"""Whether a piece of code branches on a condition. Its language is not known, and prose may surround it."""

import ast
import re
import textwrap
import warnings

_FENCED = re.compile(r"^[ \t]*```[^`\n]*\n(.*?)(?:```|\Z)", re.MULTILINE | re.DOTALL)
_CHOOSING_FUNCTIONS = ("IF", "IFS", "IIF", "IIf", "ifelse", "if_else", "case_when", "switch", "SWITCH")

# Every repetition that can fail is bounded, so that the time stays linear in the length of the text.
_NOT_CODE = re.compile(
    r"""
    (?P<comment>
        (?<![\w*/])(?<!\s\.)/\*.*?(?:\*/|\Z) | <!--.*?(?:-->|\Z) | <\#.*?(?:\#>|\Z) | --\[\[.*?(?:\]\]|\Z)
      | ^=begin\b.*?(?:^=end|\Z) | (?:\{-|\(\*)\s.*?(?:-\}|\*\)|\Z)
      | (?:(?<![\w:\\])//|(?<![^\s;:)])\#|(?<!\S)--(?=[\s\w])|^[ \t]*(?:[%;]|REM\b|'(?![^\n]*')))[^\n]*
    )
    | (?P<template>`[^`]{0,5000}+`)
    | \"\"\".*?(?:\"\"\"|\Z) | '''.*?(?:'''|\Z)
    | <<[<~-]?['"]?(?P<marker>[A-Z]{3,20})['"]?\n.*?(?:^[ \t]*(?P=marker)\b|\Z)
    | (?<!\\)"(?:\\.|[^"\\\n])*+" | (?:(?<![\w\\])|(?<=\b[fbruN]))'(?:\\.|[^'\\\n])*+'
    | (?<=[(=,~])[ ]?/(?:\\.|[^/\\\n]){1,500}+/
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_INTERPOLATED = re.compile(r"\$\{[^{}]*\}")

# Shapes that English does not have, so they count on any line.
_UNMISTAKABLE = re.compile(
    r"""
    (?<![\w.$-])(?:if|elseif|elsif|unless|switch|when|match)[ ]?\((?:[^()]|\([^{};]{0,200}?\)){1,300}+\)\s{0,40}\{
    | \{%-?[ ]*(?:if|unless|case)\b | \{\{-?[ ]*\#?(?:if|unless)\b | \{\#if\b
    | <(?:xsl|c):(?:if|choose)\b | \s(?:v-if|\*ngIf|ng-if|th:if)=
    | \bCASE\s[^;]{0,200}?\bWHEN\s[^;]{1,300}?\bTHEN\b
    """,
    re.VERBOSE,
)
_PROSE = re.compile(
    r"""
    (?<![\w.$@-])(?:[Tt]he|an|[Yy]ou|your|[Ww]e|are|will|would|should|can|be|was|which|that|there|its|has|have|does
        |[Ii]t[ ]is|is[ ]a|[Tt]his[ ]is|they|them)
    [ ](?!(?:if|else|then|and|or|in|is|for|not|instanceof)\b)[A-Za-z]
    | [a-z]{2}\.[ ][A-Z][a-z] | [a-z][ ][a-z]+[.?!][ ]*(?:$|</) | ^[ ]*\d+[.)][ ]+[A-Z][a-z]
    """,
    re.VERBOSE,
)
_OPERATOR_WORDS = "and|or|not|in|is|mod|div|xor|let|var|case|await|new|typeof|instanceof|isa|as|like|null|exist|defined"
# What a condition may be: anything but two names in a row.
_CONDITION = rf"(?:(?!\b(?!(?i:{_OPERATOR_WORDS})\b)(?<!-)\w+[ ]+(?!(?i:{_OPERATOR_WORDS}|then|else)\b)[A-Za-z]).)"
_STATEMENT_START = r"(?:^|[{};:=(,|>)]|\b(?i:else|do|then|return|begin)\b|<\?php|<%)[ ]{0,200}+"
_IF = r"(?:if|If|IF|elif|elsif|elseif|ElseIf|ELSIF|unless)\b"
_IN_CODE = re.compile(
    rf"""
    {_STATEMENT_START}(?:{_IF}|switch\b)[ ]?[(\[]
    | {_STATEMENT_START}{_IF}[ ]{_CONDITION}{{1,300}}?(?:[:{{]|\b(?i:then)\b|[=<>]|\w\()
    | ^[ ]*(?:if|elsif|unless)[ ]{_CONDITION}{{1,300}}$
    | {_STATEMENT_START}if[ ][^\n,]{{1,200}}(?:;[ ]*then\b|\bthen\b[^\n,]{{1,200}}\belse\b)
    | ^[ ]*(?:fi|esac|ELSE|(?i:end[ ]?if|end[ ]select))[ ;]*$
    | {_STATEMENT_START}(?:switch|match|when)\b{_CONDITION}{{0,200}}\{{[ ]*$
    | \bmatch[ ]\{{ | \bmatch[ ]\w+[ ]with[ ]*(?:$|\|) | \bcase[ ][^\n]{{1,80}}[ ]of[ ]*$
    | \bguard[ ][^\n]{{1,200}}\belse[ ]*\{{ | \((?:if|cond|when|unless)(?:[ ]+[(\[]|[ ]*$)
    | (?<![\w.])(?:{"|".join(_CHOOSING_FUNCTIONS)})\( | \bif(?:True|False):
    | \S[ ](?:if|unless)[ ](?!(?i:not[ ])?(?i:exists)\b)(?={_CONDITION}{{0,200}}?(?:[=<>%(\[.$@\]}}]|\belse\b))
        {_CONDITION}{{1,300}}?(?:$|\belse\b|[\])}};])
    | \b(?:return|break|next|raise|puts|exit)\b[^\n]{{0,80}}?[ ](?:if|unless)[ ]{_CONDITION}{{1,100}}$
    | ^[ ]+\|[ ]otherwise[ ]+=
    """,
    re.VERBOSE | re.MULTILINE,
)
# These span lines. A question mark ends a type in `name?: string` and `Int? = ...`, and a tag in `?>`.
_ACROSS_LINES = re.compile(
    r"""
    (?:[\w)\]"]\s{1,80}\?|[)\]]\?|[=<>][ ]?[\w"]{1,40}\?)(?![?.:>=,;)*+{|\\$])
        \s{0,80}+(?!=|(?i:and|or|where|limit)\b)(?:[^?;:\n{}]|::){1,200}+\s{0,80}+:(?!:)
    | \b(?i:case)\s(?:\s{0,80}[^\s;]{1,80}\s){0,3}?\s{0,80}(?i:when)\s
    """,
    re.VERBOSE,
)


def has_conditional(text: str) -> bool:
    """Statements such as `if` and `switch` count, and so do their forms as expressions. Loops do not."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\t", "    ").replace("\xa0", " ")
    return any(map(_branches, _FENCED.findall(text) or [text]))


def _branches(text: str) -> bool:
    if (tree := _as_python(text)) is not None:
        return any(map(_is_a_choice, ast.walk(tree)))
    bare = _NOT_CODE.sub(_stand_in, text)
    if _UNMISTAKABLE.search(bare):
        return True
    code = "\n".join(line.rstrip() for line in bare.split("\n") if not _PROSE.search(line))
    return bool(_IN_CODE.search(code) or _ACROSS_LINES.search(code))


def _as_python(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(textwrap.dedent(text))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _is_a_choice(node: ast.AST) -> bool:
    match node:
        case ast.If() | ast.IfExp() | ast.Match() | ast.comprehension(ifs=[_, *_]):
            return True
        case ast.Call(func=ast.Name(id=name)):  # A line of R or of a spreadsheet is often valid Python too.
            return name in _CHOOSING_FUNCTIONS
    return False


def _stand_in(found: re.Match[str]) -> str:
    if found["comment"]:
        return " "
    return '""' + "".join(_INTERPOLATED.findall(found["template"] or ""))
