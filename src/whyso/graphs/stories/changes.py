"""How a new ending differs from the old one, word by word."""

from difflib import SequenceMatcher

from whyso.graphs.stories.sentences import one_line
from whyso.problem.answer import Step

_MARKS = {"kept": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}


def word_diff(old: str, new: str) -> Step:
    """The step whose `changes` are the runs of kept, removed and added words. `details` marks them as git does."""
    before, after = one_line(old).split(), new.split()
    runs = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if kind == "equal":
            runs.append(("kept", before[start:end]))
        else:
            runs += [("removed", before[start:end]), ("added", after[new_start:new_end])]
    kept, added = (sum(len(words) for change, words in runs if change == wanted) for wanted in ("kept", "added"))
    changes = [{"change": change, "text": " ".join(words)} for change, words in runs if words]
    return Step.model_validate(
        {
            "step": "diff",
            "summary": f"Words of the original ending kept: {kept} of {len(before)}. Words added: {added}.",
            "details": [" ".join(_MARKS[run["change"]].format(run["text"]) for run in changes)],
            "changes": changes,
        }
    )
