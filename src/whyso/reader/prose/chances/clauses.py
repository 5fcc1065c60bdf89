"""Cuts a sentence into one clause for each figure, and each clause into its event and its conditions."""

from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from whyso.reader.lexicon import word_set
from whyso.reader.meaning import same_side
from whyso.reader.prose import vocabulary
from whyso.reader.prose.chances import grammar
from whyso.reader.prose.chances.phrasing import check_plain, plainly
from whyso.reader.prose.chances.pieces import MARKERS, Piece, pieces_of
from whyso.reader.prose.concepts import Cast, is_level
from whyso.reader.prose.faults import NotUnderstood

_CONTRASTS = ("vs", "while", "whereas", ", but", ", and", "but")
_LEADS_TO_A_FIGURE = word_set("for in on at of to among with is are was were = : by OFALL ATLEAST ATMOST a an about")
_ARE = (["are"], ["were"])
_SIGNALS = word_set("OVERALL OFALL ATLEAST ATMOST FORMULA END TIME MAKEUP")

Cut = tuple[int, int]  # where one clause ends, and where the next starts


@dataclass
class Clause:
    figure: str  # its mark, such as "#3"
    opens: str  # what parts it from the clause before
    pieces: list[Piece] = field(default_factory=list)
    operator: str = "="
    overall: bool = False  # it is about everyone
    whole: bool = False  # it leaves nothing to be understood from its neighbours
    makes_up: bool = False  # it gives the size of a group
    of_the_time: bool = False  # it counts occasions, and not members of a group

    @property
    def words(self) -> list[str]:
        return [word for piece in self.pieces for word in piece.words]


def clauses_of(line: str, cast: Cast) -> tuple[list[Piece], list[Clause]]:
    """The pieces of a heading that covers every clause, and the clauses."""
    line = plainly(line.removesuffix(" ?"))
    check_plain(line)
    heading, words = _heading(line.split(), cast)
    places = _figures(words)
    cuts = [(0, 0), *(_cut(words, *pair) for pair in pairwise(places)), (len(words), len(words))]
    clauses: list[Clause] = []
    for place, ((parted, start), (end, _)) in zip(places, pairwise(cuts), strict=True):
        clause = Clause(words[place], " ".join(words[parted:start]))
        echoes = bool(clauses) and clause.opens != ";" and _main_before(clauses[0]) is not None
        echoes |= clause.opens.endswith("vs") and words[place + 1 : place + 3] == ["of", "those"]
        before = words[start:place]
        if before[-1:] == ["with"] and before[1:] and "without" in words and words[place + 1 :][:1] in ([], [","]):
            before.append("it")  # "bare without salt 10%, bare with 30%"
        if _is_of_all_too(clause, words, place, places[0]):
            before.append("OFALL")
        _fill(clause, before, words[place + 1 : end], cast, echoes=echoes)
        if clauses:
            _keep_the_complement_a_group(clause, clauses[-1])
        clauses.append(clause)
    _turn_labels(clauses)
    _split_contrasted_subjects(clauses, cast)
    _split_at_the_shared_noun(clauses, cast)
    return pieces_of(heading, "lead", cast), clauses


def _is_of_all_too(clause: Clause, words: list[str], place: int, first: int) -> bool:
    """In "9% of all trips are late buses, and 4% are late trains", the second figure names no other group."""
    of_all = "OFALL" in words[:first] or (words[:3] == [words[first], "OVERALL", "of"] and words[4:5] in _ARE)
    return bool(clause.opens) and of_all and words[place + 1 : place + 2] in _ARE


def _figures(words: list[str]) -> list[int]:
    places = [place for place, word in enumerate(words) if word[0] == "#" or word in ("NOBODY", "EVERYONE")]
    if not places:
        raise NotUnderstood("it is not clear what a figure is the probability of")
    return places


def _heading(words: list[str], cast: Cast) -> tuple[list[str], list[str]]:
    first = _figures(words)[0]
    colon = next((place for place in range(first) if words[place] == ":"), None)
    if colon is None:
        return [], words
    # "Rain: 30%" is one clause, but "Renters: 30% cycle, 10% drive" has a heading.
    says_more = not _SIGNALS.union(MARKERS, ",", ";").issuperset(words[first + 1 : first + 2])
    if colon == first - 1 and not says_more:  # "Old: 9 of 20 pipes leak"
        after = list(takewhile(lambda word: word[0] != "#" and word not in (",", ";"), words[first + 1 :]))
        says_more = grammar.has_event(grammar.with_predicate(pieces_of(after, "after", cast), cast), cast)
    if colon == first - 1 and "vs" not in words[:colon] and not says_more:
        return [], words
    return words[:colon], words[colon + 1 + (words[colon + 1] == "ITEM") :]


def _cut(words: list[str], figure: int, following: int) -> Cut:
    span = range(figure + 1, following)

    def at(separator: str) -> list[Cut]:
        size = len(separator.split())
        return [(place, place + size) for place in span if words[place : place + size] == separator.split()]

    if formulas := at("FORMULA"):
        start = formulas[0][0]
        return next((p for p in range(figure + 1, start) if words[p] in (",", ";", "and", "ITEM")), start), start
    if strong := at("ITEM") or at(";"):
        return strong[0]
    last = following
    while last - 1 > figure and words[last - 1] in _LEADS_TO_A_FIGURE:
        last -= 1
    adjoining = [cut for separator in (*_CONTRASTS, ",", "and") for cut in at(separator) if cut[1] == last]
    first = figure + 1 + (words[figure + 1] == "TIME")
    fronted = figure == 0 and words[first] == ","
    goes_on = at("vs") or (adjoining and words[first + 1 : first + 2] and words[first + 1] in MARKERS)
    if words[first] in (",", "and") and not fronted and not goes_on:
        return first, first + 1 + (words[first : first + 2] == [",", "and"])
    for cuts in (adjoining, *map(at, _CONTRASTS), at(",")[fronted:], at("and")[-1:]):
        if cuts:
            return cuts[0]
    if not span:
        return following, following
    raise NotUnderstood("it is not clear which words go with which figure")


def _fill(clause: Clause, before: list[str], after: list[str], cast: Cast, *, echoes: bool) -> None:
    """`echoes` is set where the clause may only give another figure for the event of the first."""
    clause.overall = "OVERALL" in before + after
    clause.operator = ">=" if "ATLEAST" in before else "<=" if "ATMOST" in before else "="
    clause.whole, clause.of_the_time = "FORMULA" in before, "TIME" in after
    clause.makes_up, of_all = "MAKEUP" in before, "OFALL" in before
    before = before[before.index("FORMULA") :] if clause.whole else before
    before, after = ([word for word in part if word not in _SIGNALS] for part in (before, after))
    if ";" in before[1:]:
        raise NotUnderstood("it is not clear which words go with which figure")
    leading = _leading(before, cast)
    trailing = pieces_of(after[after[:1] == [","] :], "after", cast)
    trailing = grammar.with_an_echo(trailing, cast)
    if before[-1:] == [","] and "," not in after and grammar.is_a_label(leading, trailing, cast):
        leading = [piece._replace(role="given", place="lead") for piece in leading]
    if grammar.has_event(leading, cast):
        trailing = [piece._replace(role="given") if piece.role == "main" else piece for piece in trailing]
    if clause.makes_up:
        lead = [piece for piece in leading if piece.place == "lead"]
        leading = lead + grammar.as_one_event(leading[len(lead) :])
    elif grammar.is_one_description(trailing, of_all=of_all):
        trailing = grammar.as_one_event(trailing)
    elif not grammar.has_event(leading + trailing, cast):
        if not echoes or grammar.has_a_finite_verb(after, cast):
            leading, trailing = _with_an_event(leading, trailing, cast, of_all=of_all)
        if not grammar.has_event(leading + trailing, cast) and not echoes and before[-1:] == ["at"]:
            leading = grammar.with_a_closing_verb(leading, cast)
    elif all(piece.role != "event" for piece in leading + trailing) and (clause.of_the_time or after[:1] != ["of"]):
        leading = grammar.with_subject(leading, cast)
    is_of_everyone = clause.overall and len(trailing) > 2 and not cast.telling(trailing[0].words) and not leading
    if is_of_everyone and trailing[1].role == "event":  # "12% of all orders are web orders paid in cash"
        trailing[1:] = grammar.with_its_company(trailing[1:], grammar.CONDITIONALS)
    elif of_all:
        leading, trailing = (
            grammar.with_its_company(own, MARKERS - {"with", "without"}) for own in (leading, trailing)
        )
    if not grammar.has_event(leading + trailing, cast):
        trailing = grammar.with_complement(trailing)
    clause.pieces = leading + trailing


def _leading(before: list[str], cast: Cast) -> list[Piece]:
    while before and before[-1] in _LEADS_TO_A_FIGURE:
        before = before[:-1]
    pieces = pieces_of(before, "before", cast)
    fronted = all(piece.role == "given" for piece in pieces)
    return [piece._replace(place="lead") for piece in pieces] if fronted else pieces


def _with_an_event(
    leading: list[Piece], trailing: list[Piece], cast: Cast, *, of_all: bool
) -> tuple[list[Piece], list[Piece]]:
    trailing = grammar.with_predicate(trailing, cast)
    if grammar.is_one_description(trailing[1:], of_all=of_all):
        trailing[1:] = grammar.as_one_event(trailing[1:])
    if not grammar.has_event(trailing, cast):
        leading = grammar.with_predicate(leading, cast)
    return leading, trailing


def _main_before(clause: Clause) -> Piece | None:
    return next((piece for piece in clause.pieces if piece.role == "main" and piece.place == "before"), None)


def _keep_the_complement_a_group(clause: Clause, before: Clause) -> None:
    """After "4% of those sent by van broke", "6% sent by post" names a group."""
    if [piece.role for piece in clause.pieces] != ["event"]:
        return
    verb, *rest = clause.pieces[0].words
    for group, complement in pairwise(before.pieces):
        if rest and group.role == complement.role == "given" and group.words[-1] == verb:
            clause.pieces = [Piece("given", "after", complement.marker, tuple(rest))]


def _turn_labels(clauses: list[Clause]) -> None:
    """In "red tag 4% sold, blue tag 3%", what changes is the group, and what is said once is the event."""
    shapes = [[(piece.role, piece.place, piece.marker) for piece in clause.pieces] for clause in clauses]
    label = ("main", "before", "")
    if shapes == [[label, ("given", "after", "")], [label]]:
        (first, event), (second,) = (clause.pieces for clause in clauses)
        if first.words[-1] == second.words[-1] and not any(map(vocabulary.is_verb, first.words)):
            clauses[0].pieces = [first._replace(role="given", marker="subject"), event._replace(role="event")]


def _split_contrasted_subjects(clauses: list[Clause], cast: Cast) -> None:
    """In "large banks approve 60% of loans and small ones 35%", the subjects are the groups."""
    stated = [(clause, piece) for clause in clauses if not clause.of_the_time and (piece := _main_before(clause))]
    if len(stated) < 2 or len(stated[0][1].words) < 2:
        return
    verb = stated[0][1].words[-1]
    subjects = [piece.words[:-1] if piece.words[-1] == verb else piece.words for _, piece in stated]
    is_an_act = not vocabulary.is_function(verb) and not cast.is_light(verb)
    alike = all(own[-1:] in (("one",), ("ones",), subjects[0][-1:]) for own in subjects)
    plural = alike and vocabulary.is_plural(subjects[0][-1]) and not vocabulary.is_plural(verb)
    if not (
        is_an_act and all(subjects) and len(set(subjects)) > 1 and (plural or (alike and vocabulary.is_past(verb)))
    ):
        return
    for (clause, piece), subject in zip(stated, subjects, strict=True):
        at = clause.pieces.index(piece)
        clause.pieces[at : at + 1] = [own for own in grammar.split_subject(piece, len(subject)) if own.words]


def _split_at_the_shared_noun(clauses: list[Clause], cast: Cast) -> None:
    """In "night trains are late 7% of the time, day trains 3%", the second subject shows that the first is a group."""
    stated = [(clause, piece) for clause in clauses if (piece := _main_before(clause))]
    if len(stated) != 2 or any(piece.marker == "subject" for clause, _ in stated for piece in clause.pieces):
        return
    (_, first), (later, second) = stated
    noun = second.words[-1]
    ends = [at for at, word in enumerate(first.words[:-1], 1) if vocabulary.is_plural(word) and noun in (word, "ones")]
    is_shared = bool(ends) and ends[0] > 1 and len(second.words) > 1 and vocabulary.is_verb(first.words[ends[0]])
    end = ends[0] if is_shared else _before_a_shared_predicate(first, second, cast) * (later.opens != ";")
    if end:
        for (clause, piece), at_most in zip(stated, (end, len(second.words)), strict=True):
            at = clause.pieces.index(piece)
            clause.pieces[at : at + 1] = [own for own in grammar.split_subject(piece, at_most) if own.words]


def _before_a_shared_predicate(first: Piece, second: Piece, cast: Cast) -> int:
    """Where the subject ends in "Ann wins 40% and Bob 30%", or 0 if they are not two who do one thing."""
    at = len(second.words)
    subject, predicate = first.words[:at], first.words[at:]
    if not predicate or not (vocabulary.is_verb(predicate[0]) or vocabulary.is_plural(predicate[0])):
        return 0
    are_levels = is_level(second.words[-1]) and is_level(predicate[-1]) and not any(map(is_level, subject))
    if are_levels or same_side(second.words[-1], predicate[-1]) is False:
        return 0  # "rent is low 40% and high 60%"
    mine, done, theirs = ({c for word in own for c in cast.owners(word)} for own in (subject, predicate, second.words))
    are_named = cast.telling(subject) and cast.telling(second.words) and cast.telling(predicate)
    are_two_variables = mine and theirs and mine != theirs
    has_a_verb = at > 1 and vocabulary.is_verb(second.words[-1]) and second.words[0] not in vocabulary.DETERMINERS
    return at if are_named and not are_two_variables and not has_a_verb and done.isdisjoint(mine | theirs) else 0
