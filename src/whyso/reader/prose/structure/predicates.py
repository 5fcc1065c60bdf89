"""Cuts a sentence at each place where it says that one thing affects another."""

from whyso.reader.prose.structure.ellipses import filled
from whyso.reader.prose.structure.routes import ANY_VERB, NAME, ROUTES
from whyso.reader.prose.structure.verbs import CAUSE, QUALITY, Predicate, predicates_in
from whyso.reader.prose.text.wording import rewrites, rewritten
from whyso.reader.prose.vocabulary import LIKELY

_MORE_LIKELY = rf"(?:more|less) {LIKELY}"
_SOMEONE = r"(?:us|you|them|people|someone|somebody|one|a person|an individual)"
_TENDENCIES = rewrites(
    (rf"makes? it (?:both )?{_MORE_LIKELY} that", "TENDS whether"),
    (rf"makes? (?:it|{_SOMEONE}) (?:both )?{_MORE_LIKELY} to", "TENDS"),
    (rf"makes? ((?:(?!makes? |, |; )\S+ ){{1,8}}?){_MORE_LIKELY}(?: to| too)?", r"TENDS \1"),
    (rf"and (?:also )?(?:are |is )?{_MORE_LIKELY} to", "and"),
    (rf"(?:is|are) (?:both )?{_MORE_LIKELY} to|(?:is|are) (?:more|less) often(?: given)?", "TENDS"),
    (r"and (?:also )?(?:more|less) often", "and"),
)
_THINGS = r"(?:things?|factors?|variables?)"
_SUBJECT_FIRST = rewrites(
    (rf"its(?: {QUALITY})* {CAUSE} (?:is|are)", "it depends on"),
    (r"(?:is|are) (?:a|the) (?:common|joint|shared) (?:effect|result|consequence) of", "depends on"),
    (rf"(?:is|are) the only {_THINGS} (?:that )?(?:affect|influenc|driv)(?:ing|s|es|e)?", "affects"),
    (
        rf"(?<!is )(?<!are )the(?: {QUALITY})* {CAUSE} (?:of|on) ((?:(?!on )[\w']+ ){{1,6}}?)(?:is|are)(?: :)?",
        r"\1 depends on",
    ),
    (
        rf"(?:{QUALITY} )+{_THINGS} (?:directly )?(?:affect|influence|determine|drive|shape|bear on|act on) "
        r"((?:[\w']+ ){1,7}):",
        r"\1 depends on",
    ),
    (r"it takes ((?:[\w']+ ){3,12}?)to (?:bring about|produce|cause|get|give)", r"\1 cause"),
    (rf"(makes?) {_SOMEONE}(?= (?:not |non )?\w+(?: [,;]| and |$))", r"\1"),
    (rf"(?:leads?|causes?) {_SOMEONE} to(?: be| have)?", "causes"),
)
_NO_LINK = r"(?:there (?:is|are) )?no (?:direct |causal )*(?:arrow|edge|link|effect|influence)s?"
_RELATION = r"the (?:relationship|relation|association|link|effect|correlation) (?:between|of)"
_PLAINER = rewrites(
    (r"^(?:(?:treatment|exposure|mediator|confounder|outcome) [A-Z] (?:, )?(?:and )?){2,}(?:with|:)", ""),
    (rf"(?:confounds|is a confounder (?:of|for|in)) {_RELATION} {NAME} (?:and|on)", r"affects \1 and"),
    (rf"(?:has|have) ((?:[\w',]+ ){{1,12}}?)as (?:its|their)(?: {QUALITY})* {CAUSE}", r"depends on \1"),
    (r"(only|solely) because it \w+s(?: (?:people|them|\w+s|children)(?: to| in)?)?", r"\1 through"),
    (r"(no (?:effect|influence)) (?:of its own|whatsoever)", r"\1"),
    (r"does not do anything", "does nothing"),
    (r"not only ((?:[\w']+ ){1,9}?)(?:, )?but(?: also)?", r"\1 and"),
    (r"(?:is|are) what(?= \w+s )|(?:changes|variation|differences) in|, neither of which \w+ the other(?: ,)?", ""),
    (r"(?:, )?(?:but |and )?not (?:the other way a?round|vice versa|the reverse)", ""),
    (rf"(?:^|, and |; ){NAME} (?:does too|does so too|also does)", r"; so does \1"),
    (r"^so (?=do(?:es)? )(\w+)", r"; so \1"),
    (r"(is (?:good|bad|enough|sufficient) (?:for|to) (?:\w+ )+, and so) is", r"\1 does"),
    (rf"(instrument for {NAME}) ,(?= (?:\w+ )+->)", r"\1 ;"),
    (rf"{_NO_LINK} (?:(?:runs|goes|leads|points) )?(?:from|of) {NAME} (?:to|into|on)", r"\1 has no effect on"),
    (rf"{_NO_LINK} between {NAME} and {NAME}(?= [,;]|$)", r"\1 has no effect on \2 ; \2 has no effect on \1"),
    (rf"(?:switches|turns) {NAME} on and {NAME} off", r"causes \1 and not \2"),
    (rf"(?:switches|turns|shuts) {NAME} off", r"prevents \1"),
    (rf"(?:switches|turns) {NAME} on(?= [,;]| and |$)", r"causes \1"),
    (r"(whether (?:(?!and |whether )[\w']+ ){1,7}?)or(?! whether| not)", r"\1 vs"),  # the states of one variable
    (rf"(choice (?:of|between)) {NAME} or(?! whether| not)", r"\1 \2 vs"),
    (rf"(choice between) {NAME} and", r"\1 \2 vs"),
    (r"(\w+) / (\w+)(?= are confounded)", r"\1 and \2"),
    (r", which (?:is|are|can be) (?:either )?\w+ or \w+(?= [,;]|$)", ""),
)


def cut(line: str) -> tuple[list[str], tuple[Predicate, ...]]:
    """The words before, between and after the predicates of a sentence, and the predicates."""
    line = filled(rewritten(line, _TENDENCIES + _SUBJECT_FIRST + _PLAINER + ROUTES))
    line = line if predicates_in(line) else rewritten(line, ANY_VERB)
    found = predicates_in(line)
    starts = [0, *(predicate.end for predicate in found)]
    ends = [*(predicate.start for predicate in found), len(line)]
    return [line[start:end].strip() for start, end in zip(starts, ends, strict=True)], found


def has_predicate(line: str) -> bool:
    return bool(cut(line)[1])
