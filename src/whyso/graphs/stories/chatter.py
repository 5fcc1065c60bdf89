"""Tells what a model says to its user from what it says about the story."""

import re

from whyso.graphs.stories.sentences import sentences

_THE_WORK = (
    r"(?:hypothes[ie]s|(?:new|revised|rewritten|edited|counterfactual|original) (?:ending|story|version)"
    r"|continuation|completion|missing (?:\w+ )?(?:words|part|text|line|sentences?)|code snippet|completed \w+)"
)
_ANY_WORK = rf"(?:{_THE_WORK}|ending|explanation|answer|version|code|function|story|sentences?|attempt|output|response)"
_REMARK = re.compile(
    r"(?:sure(?: thing)?|certainly|of course|okay|ok|absolutely|no problem)[.!,]*$"
    r"|(?:(?:that['’]s|what) an? )?(?:great|good|interesting) question[.!]$"
    rf"|(?:(?:sure|certainly|of course|okay|ok)[,!] )?(?:here(?:['’]s| is| are)|below is) .*\b{_ANY_WORK}\b"
    r"|(?:(?:sure|certainly|of course)[,!] )?i(?: can|['’]d be (?:happy|glad) to) help(?: you)?(?: with that)?[.!]$"
    r"|(?:i )?hope (?:this|that) helps|(?:please )?let me know if|feel free to|would you like me to|as an ai\b"
    r"|(?:i['’]m |i am )?sorry,? (?:but )?"
    r"(?:as an ai|i (?:can['’]?t|cannot|am unable to) (?:help|assist|do that|comply))"
    r"|i (?:can['’]?t|cannot) (?:help|assist) with|\(?note:|word count:|(?:\w+ )?task: write|task:|todo\b"
    r"|(?:(?:add|write|insert|put) )?your \w+ (?:goes )?here\W*$"
    r"|this (?:would |could )?explains? (?:why|how|the ending)"
    rf"|this (?:{_THE_WORK}|ending|revision|rewrite|code(?= (?:defines|will|is))|function|python \w+) (?!is that)",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    rf"(?:[^.:\"]{{0,120}}\b{_THE_WORK}\b[^.:\"]{{0,80}}|[^.:\"]{{0,30}}\bhere(?:['’]s| is| are) [^.:\"]{{0,120}}"
    r"|\**(?:answer|explanation|output|response|sentence \d)\**):\** "
    r"|(?:[^.\"]{0,60}, )?(?:a|the|one|my) (?:\w+ ){0,2}hypothesis [^.\"]{0,80}?(?:is|be) that ",
    re.IGNORECASE,
)
_BULLET = re.compile(r"^(?:[-*•>]|\d{1,2}[.)]) ")
_WORD_COUNT = re.compile(r" ?[(\[]\d+ words[)\]]")
_WRAPPED = re.compile(
    r"\*+([^*]+)\*+|\"([^\"]+)\"|“([^“”]+)”|'([^']+)'|`([^`]+)`|(?:\{ ?)?\"\w+\": ?\"([^\"]+)\"(?: ?\})?"
)


def without_chatter(line: str) -> str:
    """The line less its remarks, lead-in, bullet, and the quotes, bold or JSON around it. Often nothing is left."""
    line = _WORD_COUNT.sub("", _BULLET.sub("", line))
    if line.rstrip("*").endswith(":") or not re.search(r"\w", line):
        return ""
    if lead_in := _LEAD_IN.match(line):
        line = line[lead_in.end() :]
        line = line[:1].upper() + line[1:]
    return _unwrapped(" ".join(sentence for sentence in sentences(line) if not _REMARK.match(sentence.lstrip("*_"))))


def _unwrapped(line: str) -> str:
    while wrapped := _WRAPPED.fullmatch(line):
        line = wrapped[wrapped.lastindex or 0].strip()
    # Where a passage in quotes runs over several lines, each of its outer lines has one.
    return line.strip('"') if line.count('"') == 1 else line
