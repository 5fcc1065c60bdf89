"""Cuts a sentence into one clause for each figure, and each clause into its event and its conditions."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from whyso.reader.lexicon import word_set
from whyso.reader.prose import vocabulary
from whyso.reader.prose.concepts import Cast, is_level
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.vocabulary import AUXILIARIES, CHANCE, DETERMINERS, NEGATORS, PREPOSITIONS, SHARE, is_plural
from whyso.reader.prose.wording import rewrites, rewritten


class Piece(NamedTuple):
    role: str  # "event", "main", "given" or "set"
    place: str  # "lead", "before" or "after" the figure
    marker: str
    words: tuple[str, ...]


@dataclass
class Clause:
    figure: int
    pieces: list[Piece] = field(default_factory=list)
    operator: str = "="
    overall: bool = False  # it is about everyone
    whole: bool = False  # it leaves nothing to be understood from its neighbours
    opens: str = ""  # what parts it from the clause before


_MEASURE = rf"(?:{CHANCE}|{SHARE})"
_FIGURE = r"#\d+"
_PLAINLY = rewrites(
    (r"^nobody(?= .*#)", "NOBODY of those"),
    (r"(?:the |all the |all |any )?(?:rest|remainder)|(?:the |all )?others|(?:everyone|everybody|anyone|anything|everything) else|the other ones", "REST"),
    (r"otherwise|elsewhere(?! and)|(?:if|when) not(?= [,;)]|$)", "for REST"),
    (r"(?:runs?|ran|stands?|sits?|comes?|came) at(?= #)", "is"),
    (r"(?:(?<=of )|(?<=for )|(?<=on )|(?<=in )|(?<=among ))(?:the |all )?(?:other|remaining)(?! than)", "REST"),
    (r"(?:the |a )?(?:usual care|standard care)|(?<=given )nothing", "CONTROL"),
    (r"(?:the |a )?(?:holdout|control|comparison|placebo|sham)s?(?: (?:group|arm))?", "CONTROL"),
    (r"(?:the )?(?:treatment|treated|test|intervention|active) (?:group|arm)", "TREATED"),
    (r"outside(?: of)?|off(?= (?!and |or |the time|in |on |with |for |when |vs |but |is |it is |at )[a-z])", "without"),
    (r"(is|are|was|were|being) without(?! it| them)", r"\1 off"),
    (rf"({_FIGURE}) (?:of (?:the |all )?time|times|of (?:the |all )?(?:cases|occasions|instances)(?! (?:with|where|when|that|in which|of)))", r"\1 TIME"),
    (rf"(?:has|have|with) (?:an? )?joint {CHANCE}(?: of)? ({_FIGURE})", r"MAKEUP \1"),
    (rf"(?:with|at|has|have|had|is|and) (?:an? |the )?(?:overall )?{CHANCE}(?: of| equal to)?(?: about| only)? ({_FIGURE})", r"\1 TIME"),
    (rf"(?:with|at) (?:an? )?({_FIGURE}) {CHANCE}(?! of| that| to)", r"\1 TIME"),
    (rf"(?:there is |has |have |had |with |faces? |runs? |carr(?:y|ies) |stands? |gives? )?(?:an? )?({_FIGURE}) {CHANCE} (?:of|that|to)", r"\1 OUTCOME"),
    (rf"(?:is|are) ({_FIGURE}) likely to", r"\1 OUTCOME"),
    (rf"(?:makes?|made|accounts? for|accounted for|constitutes?|represents?|comprises?|forms?) (?:about |only |another |just )?({_FIGURE})(?: of it)?", r"MAKEUP \1"),
    (rf"(?:about|roughly|approximately|around|only|just|exactly|some|another|a further|fully|a mere|an estimated|still) ({_FIGURE})", r"\1"),
    (r"on average|wrongly|falsely|mistakenly|correctly|rightly", ""),
    (r"or (?:more|higher|above|better)|spurious(?= alarm| positive| flag| alert)", ""),
    (r", or(?= #)", ", and"),
    (r"while(?= (?:\w+ ){1,3}\w+$)|(?<=; )that(?= .* , #)", "and"),
    (r"coincides?|co occurs?", ""),
    (r"at least(?= an? )", ""),
    (rf"^their(?= (?:\w+ ){{1,2}}{CHANCE})", "among them ,"),
    (r"the two(?: are)?|both of (?:them|these)|jointly", "both"),
    (r"both (?:are )?both", "both"),
    (r"^(?:[\w']+ ){1,4}(?:finds?|found)(?: that)(?= #)|(?<=and )that(?= #)", ""),
    (r"as (?:did|do|does|are|were|is|was|have|had)(?= #)", "vs"),
    (r"^(?:[\w']+ ){1,4}(?:says?|said|lists?|reports|shows|claims|states)(?: that)?(?= #| the )", ""),
    (r"(?<=of )(?:those|these)(?= [,;]| and | vs |$| (?:are|were|have|had|get|got) )", "them"),
    (r"(?<=^of )(?:those|these)(?= ,)", "them"),
    (rf"(?:at least|no less than|>=) ({_FIGURE})", r"ATLEAST \1"),
    (rf"(?:at most|no more than|<=) ({_FIGURE})", r"ATMOST \1"),
    (rf"(?:drops?|dropped|falls?|fell|rises?|rose|climbs?|jumps?|goes|go|sinks?|increases?|decreases?|grows?|dips?)(?: down| up)? to ({_FIGURE})", r"is \1"),
    (r"(?:this|that|these|those|the)(?: corresponding| same| matching| equivalent| respective)? (?:figures?|numbers?|values?)|(?:this|that)(?= is #)", "it"),
    (r"(?:this|that|these|those|the (?:corresponding|same|respective)) (?:rates?|chances?|probabilit(?:y|ies)|risks?|shares?)(?! of| that)", "it"),
    (r"overall|in total|in all(?= #| ,|$)|altogether|marginal|marginally|unconditional|unconditionally|in general|at large|on the whole|all told|across the board", "OVERALL"),
    (r"(?:across|of|in|among) (?:all|the whole|the entire) (?!\w+ (?:who|with|that))", "OVERALL of"),
    (r"(?:joint|combined|conditional|base|baseline|background|observed|corresponding|estimated|measured|known|average)(?= (?:probabilit|chance|rate|risk|likelihood)\w*)", ""),
    (r"(?:occur|happen|appear|coincide|go|come)s? together|at once|at the same time|simultaneously|as follows|the following|independently(?: of(?: \w+){1,4}?(?= [,;]|$))?", ""),
    (r"given that|conditional on|conditioned on|provided(?: that)?|assuming(?: that)?|as long as|once|whenever|in which|in the event (?:of|that)|in case of", "when"),
    (r"(?:we|i|you) (?:also |further )?(?:know|have|see|saw|find|found|observe|observed|are told|estimate)(?: that)?(?= FORMULA| the | that | #| :)|(?:records|data|logs|figures|surveys?|studies) (?:shows?|says?|gives?|suggests?)(?: that)?|it is known that|it turns that|^(?:suppose|assume|say|note)(?: that)?|^(?:here|now|also|finally|data|facts|given)(?: [,:])?(?= FORMULA)", ""),
    (r"(?<=, )(?:while |and |whereas )?that (of|for)", r"and the probability \1"),
    (r"(?:is|are) (?:likewise |also )?(?:found|seen|present|observed) (?=in #|among #)", "occurs "),
    (r"made to|forced to|assigned to|randomi[sz]ed to|allocated to|told to", "given"),
)  # fmt: skip
_NOT_A_PROBABILITY = re.compile(
    rf"(?<!\S)(?:(?:than|over|under|above|below|nearly|almost|up to|(?:rises?|falls?|drops?|\w*creases?|raises?|lowers?|reduces?|cuts?|differs?|up|down)(?: \w+){{0,3}} by|not|between|from|to) {_FIGURE}|"
    rf"{_FIGURE} (?:TIME )?(?:more|less|lower|higher|fewer|greater|points?|percentage|pp|increase|reduction|as|or) (?!\w+ (?:,|and|vs))|"
    r"would|should|could|might|if (?:we|everyone|everybody|all)|either way|regardless|relative|ratio|odds|correlat\w+|twice as|double|difference|"
    r"confound\w*|causes?|influences?|unless|except|because|or|regardless|than|mean|median|sorry|wrong way|between)(?!\S)"
)
_CONTRAST = ("ITEM", ";", "vs", "while", "whereas", ", but", ", and", "but")
_MARKERS = word_set(
    "among for in with without on under at when if where given after by during across within inside who whose that which of GIVEN SET"
)
_RELATIVES = word_set("who whose that which")
_LEADS_TO_A_FIGURE = word_set("for in on at of to among with is are was were = : by ATLEAST ATMOST a an about")
_BEFORE_A_VERB = (
    DETERMINERS - {"those", "all"}
    | PREPOSITIONS
    | NEGATORS
    | AUXILIARIES
    | _RELATIVES
    | word_set("and or but given when if where")
)


def clauses_of(line: str, cast: Cast) -> tuple[list[Piece], list[Clause]]:
    """The pieces of a heading that covers every clause, and the clauses."""
    line = rewritten(line.removesuffix(" ?"), _PLAINLY)
    if odd := _NOT_A_PROBABILITY.search(re.sub(r"(?:goes|go|went) to #", "", line)):
        raise NotUnderstood(f'with "{re.sub(_FIGURE, "...", odd[0])}", the figure may not be a plain probability')
    line = re.sub(r"\b(among|of|for|in) (?:the |all |our )?\d+ (?=[a-z])", r"\1 ", line)
    heading, words = _heading(line.split())
    places = [place for place, word in enumerate(words) if word[0] == "#" or word == "NOBODY"]
    clauses, start, opens = [], 0, ""
    for place, following in zip(places, [*places[1:], None], strict=True):
        end, resume = _boundary(words, place, following) if following else (len(words), len(words))
        echoes = (
            bool(clauses) and opens != ";" and any(p.role == "main" and p.place == "before" for p in clauses[0].pieces)
        )
        clauses.append(_clause(words[start:place], words[place], words[place + 1 : end], cast, opens, echoes))
        start, opens = resume, " ".join(words[end:resume])
    return _pieces(heading, "lead", cast), clauses


def pieces_of(label: str, cast: Cast) -> list[Piece]:
    return _pieces(rewritten(label, _PLAINLY).split(), "lead", cast)


def _heading(words: list[str]) -> tuple[list[str], list[str]]:
    first = next(place for place, word in enumerate(words) if word[0] == "#" or word == "NOBODY")
    colon = next((place for place in range(first) if words[place] == ":"), None)
    if colon is None or (colon == first - 1 and not re.search(r"\bvs\b", " ".join(words[:colon]))):
        return [], words
    return words[:colon], words[colon + 1 + (words[colon + 1] == "ITEM") :]


def _boundary(words: list[str], figure: int, following: int) -> tuple[int, int]:
    """Where one figure's clause ends, and where the next one's starts."""
    span = range(figure + 1, following)
    last = following
    while last - 1 > figure and words[last - 1] in _LEADS_TO_A_FIGURE:
        last -= 1

    def at(separator: str) -> list[tuple[int, int]]:
        size = len(separator.split())
        return [(place, place + size) for place in span if words[place : place + size] == separator.split()]

    if formulas := at("FORMULA"):
        ends = [place for place in range(figure + 1, formulas[0][0]) if words[place] in (",", ";", "and", "ITEM")]
        return (ends or [formulas[0][0]])[0], formulas[0][0]
    strong = at("ITEM") or at(";")
    adjoining = [cut for each in (*_CONTRAST, ",", "and") for cut in at(each) if cut[1] == last]
    first = figure + 1 + (words[figure + 1] == "TIME")
    if strong:
        return strong[0]
    fronted = figure == 0 and words[first] == ","
    if (
        words[first] in (",", "and")
        and not fronted
        and not at("vs")
        and not (adjoining and words[first + 1] in _MARKERS)
    ):
        return first, first + 1 + (words[first : first + 2] == [",", "and"])
    cuts = (
        adjoining
        or next((found for each in _CONTRAST if (found := at(each))), None)
        or at(",")[fronted:]
        or at("and")[-1:]
    )
    if cuts:
        return cuts[0]
    if not span:
        return following, following
    raise NotUnderstood("it is not clear which words go with which figure")


def _clause(before: list[str], figure: str, after: list[str], cast: Cast, opens: str, echoes: bool) -> Clause:
    """`echoes` is set where the clause may only give another figure for the event of the first."""
    words = before + after
    clause = Clause(-1 if figure == "NOBODY" else int(figure[1:]), overall="OVERALL" in words, opens=opens)
    clause.operator = ">=" if "ATLEAST" in before else "<=" if "ATMOST" in before else "="
    clause.whole = "FORMULA" in before
    of_the_time, makes_up = "TIME" in after, "MAKEUP" in before
    dropped = ("OVERALL", "ATLEAST", "ATMOST", "FORMULA", "END", "TIME", "MAKEUP", "respectively")
    if clause.whole:
        before = before[before.index("FORMULA") :]
    before, after = ([word for word in part if word not in dropped] for part in (before, after))
    paused = "," in before[-2:]
    while before and before[-1] in _LEADS_TO_A_FIGURE | {","}:
        before.pop()
    leading = _pieces(before, "before", cast)
    if paused and all(piece.role == "given" for piece in leading):
        leading = [piece._replace(place="lead") for piece in leading]
    trailing = _pieces(after[after[:1] == [","] :], "after", cast)
    if _has_event(leading, cast):
        trailing = [piece._replace(role="given") if piece.role == "main" else piece for piece in trailing]
    if makes_up:
        leading = [piece._replace(role="event") if piece.place != "lead" else piece for piece in leading]
    elif _is_one_description(trailing):
        trailing = [piece._replace(role="event", words=("and", *piece.words)) for piece in trailing]
    elif (
        echoes
        and not _has_event(leading + trailing, cast)
        and AUXILIARIES.isdisjoint(after)
        and not _has_a_plain_verb(after, cast)
    ):
        pass
    elif not _has_event(leading + trailing, cast):
        trailing = _with_predicate(trailing, cast)
        if len(trailing) == 3 and _is_one_description([trailing[1]._replace(role="main"), trailing[2]]):
            trailing[1:] = [piece._replace(role="event", words=("and", *piece.words)) for piece in trailing[1:]]
        leading = leading if _has_event(trailing, cast) else _with_predicate(leading, cast)
    elif not any(piece.role == "event" for piece in leading + trailing):
        leading = _with_subject(leading, cast, shared=not of_the_time and after[:1] == ["of"])
    clause.pieces = (
        leading + _with_complement(trailing, cast) if not _has_event(leading + trailing, cast) else leading + trailing
    )
    return clause


def _has_a_plain_verb(words: list[str], cast: Cast) -> bool:
    pairs = pairwise(words)
    return any(
        (noun == "them" or (is_plural(noun) and cast.is_unit(noun)))
        and vocabulary.is_verb(verb)
        and not vocabulary.is_past(verb)
        for noun, verb in pairs
    )


def _with_complement(pieces: list[Piece], cast: Cast) -> list[Piece]:
    """In "live in a city" and "are on the drug", what follows the verb is the event."""
    for index, (verb, rest) in enumerate(pairwise(pieces)):
        if (
            verb.role in ("event", "main")
            and rest.marker in ("in", "on", "with", "without", "at", "under", "by")
            and vocabulary.is_verb(verb.words[0])
            and verb.words[-1] not in ("it", "do", "did", "not")
        ):
            return [*pieces[:index], Piece("event", rest.place, "", verb.words + rest.words), *pieces[index + 2 :]]
    return pieces


def _is_one_description(pieces: list[Piece]) -> bool:
    """ "Are renters who cycle" says two things of the same people."""
    said = pieces[0].words if len(pieces) == 2 and pieces[0].role == "main" else ()
    return said[:1] in (("are",), ("were",)) and is_plural(said[-1]) and pieces[1].marker in ("who", "with", "without")


def _has_event(pieces: list[Piece], cast: Cast) -> bool:
    def says(piece: Piece) -> bool:
        return bool(cast.telling(piece.words)) or any(cast.owners(word) for word in piece.words)

    return any(piece.role in ("event", "main") and says(piece) for piece in pieces)


def _pieces(words: list[str], place: str, cast: Cast) -> list[Piece]:
    """Each marker starts a condition, but for those that follow a word for a probability."""
    pieces: list[Piece] = []
    role, marker, own = "main", "", list[str]()

    def close(next_role: str, next_marker: str) -> None:
        nonlocal role, marker, own
        if own or marker == "without":
            pieces.append(Piece(role, place, marker, ("without",) * (marker == "without") + tuple(own)))
        elif marker in ("with", "on") and role == "given" and not pieces_end_with_name():
            pieces.append(Piece(role, place, marker, ("it",)))
        role, marker, own = next_role, next_marker, []

    def pieces_have_main() -> bool:
        return any(piece.role != "given" for piece in pieces)

    def pieces_end_with_name() -> bool:
        return marker == "on" and bool(pieces)

    for at, word in enumerate(words):
        following = words[at + 1] if at + 1 < len(words) else ""
        if re.fullmatch(_MEASURE, word) and not cast.owners(word):
            if role == "given" and own and place == "before":
                start = max((p for p, w in enumerate(own) if w in ("the", "their", "its") and p), default=len(own))
                own, named = own[:start], own[start:]
                close("main", "")
                own = named
            role = "event" if role == "main" else role
            close("event" if following in ("of", "that", "with", "who") else "given", word)
        elif word == "OUTCOME":
            role = "given" if role == "main" else role
            close("event", "probability")
        elif (
            word in ("of", "that", "with", "who")
            and role == "event"
            and not cast.telling(own)
            and not any(map(cast.owners, own))
        ):
            own = []
        elif word in _RELATIVES and role == "event" and re.fullmatch(SHARE, marker):
            role = "given"
            close("event", word)
        elif word in _MARKERS and _marks_a_condition(word, words[:at], following, role, own):
            close("set" if word == "SET" else "given", word)
        elif word in (",", ":", "(", ")", "vs"):
            goes_on = role != "main" and word == "," and _goes_on(words[at + 1 :], place)
            if place == "before" and role == "given" and not goes_on and all(p.role == "given" for p in pieces):
                close("main", "")
                pieces[:] = [piece._replace(place="lead") for piece in pieces]
            else:
                close(role if goes_on else "main" if place != "after" else "given", "vs" * (word == "vs"))
        elif (
            role == "given"
            and place == "before"
            and own
            and not pieces_have_main()
            and _opens_a_clause(word, own[-1], following, cast)
        ):
            close("main", "")
            pieces[:] = [piece._replace(place="lead") for piece in pieces]
            own.append(word)
        else:
            own.append(word)
    close("", "")
    return pieces


def _opens_a_clause(word: str, previous: str, following: str, cast: Cast) -> bool:
    """Where a fronted condition has no comma: "on cold nights the pipe bursts"."""
    if word in ("it", "they", "there"):
        return (
            previous not in _BEFORE_A_VERB
            and not (vocabulary.is_verb(previous) and not following and not is_plural(previous))
            and (following in AUXILIARIES | {""} or vocabulary.is_verb(following))
        )
    return (
        word in ("the", "a", "an", "we")
        and (is_plural(previous) or cast.is_unit(previous))
        and not vocabulary.is_verb(previous)
    )


def _marks_a_condition(word: str, earlier: list[str], following: str, role: str, own: list[str]) -> bool:
    previous = earlier[-1] if earlier else ""
    if word == "of":
        return not earlier or previous in (",", "out") or (role == "given" and bool(own) and is_plural(previous))
    if word == "that":
        return (
            bool(own) and role != "event" and (is_plural(previous) or previous in ("those", "one")) and bool(following)
        )
    if word in ("on", "in") and (
        following == "both" or (is_level(previous) and following not in DETERMINERS) if previous else False
    ):
        return following != "both" and word == "in"
    if word in ("given", "on", "in", "at", "with") and previous in vocabulary.COPULAS | {"not"}:
        return role == "main" and following != ""
    return not (word == "without" and previous in ("and", "but"))


def _goes_on(rest: list[str], place: str) -> bool:
    """Whether a comma stands in a list of conditions."""
    if place != "before":
        return place == "after"
    item = rest[: rest.index(",")] if "," in rest else []
    return bool(item) and not re.search(_MEASURE, " ".join(item))


def _with_predicate(pieces: list[Piece], cast: Cast) -> list[Piece]:
    """In "30% of those who smoke get cancer", what is said of the group is the event."""
    for last_resort in (False, True):
        for index, piece in enumerate(pieces):
            if piece.role != "given" or piece.place == "lead":
                continue
            verbs = [at for at in range(1, len(piece.words)) if _starts_a_predicate(piece, at, cast)]
            participle = bool(verbs) and _may_describe(piece, verbs[0], cast)
            later = verbs[1:] or any(
                _starts_a_predicate(p, at, cast) for p in pieces[index + 1 :] for at in range(1, len(p.words))
            )
            if participle and later and not last_resort:
                verbs = verbs[1:]
            if verbs and piece.marker not in ("when", "if", "where"):
                parts = (
                    piece._replace(words=piece.words[: verbs[0]]),
                    Piece("event", piece.place, "", piece.words[verbs[0] :]),
                )
                return [*pieces[:index], *parts, *_continuing(pieces[index + 1 :])]
    return pieces


def _continuing(pieces: list[Piece]) -> list[Piece]:
    """In "sit in front and pass", the words after the marker are still the event."""
    return [
        piece._replace(role="event")
        if "and" in piece.words
        and vocabulary.is_verb(piece.words[piece.words.index("and") + 1 :][0] if piece.words[-1] != "and" else "and")
        else piece
        for piece in pieces
    ]


def _may_describe(piece: Piece, at: int, cast: Cast) -> bool:
    word, previous = piece.words[at], piece.words[at - 1]
    return (
        vocabulary.is_past(word) and (previous == "those" or cast.is_unit(previous)) and piece.marker not in _RELATIVES
    )


def _starts_a_predicate(piece: Piece, at: int, cast: Cast) -> bool:
    word, previous = piece.words[at], piece.words[at - 1]
    following = piece.words[at + 1] if at + 1 < len(piece.words) else ""
    if previous in _BEFORE_A_VERB and not (
        previous in ("refusers", "skippers", "abstainers")
        or (previous in ("do", "not") and word in AUXILIARIES and piece.marker == "who" and at > 1)
    ):
        return False
    if word in AUXILIARIES - {"being", "having"}:
        return True
    if word in ("not", "never", "both", "still", "also"):
        return previous != "those" and bool(following) and vocabulary.is_verb(following)
    if vocabulary.is_function(word) or (is_level(previous) and not vocabulary.is_past(word)):
        return False
    owners = cast.owners(word)
    if owners and not set(owners).isdisjoint(cast.owners(previous)):
        return False
    after_a_plural = is_plural(previous) or previous in ("them", "REST", "CONTROL", "TREATED", "ones", "everyone")
    if after_a_plural:
        return not word.endswith("ing") or word in ("bring", "ring", "sing")
    modifies = bool(following) and is_plural(following) and cast.is_unit(following)
    return (
        vocabulary.is_verb(word)
        and not modifies
        and not (cast.is_unit(word) and not following)
        and (previous != "those" or not vocabulary.is_past(word) or bool(following))
    )


def _with_subject(pieces: list[Piece], cast: Cast, *, shared: bool) -> list[Piece]:
    """In "male patients recover 70% of the time", the subject is a condition."""
    for index, piece in enumerate(pieces):
        if piece.role == "main" and not shared and "and" not in piece.words:
            for at in range(1, len(piece.words)):
                subject, predicate = piece.words[:at], piece.words[at:]
                plural = is_plural(subject[-1]) or subject[-1] == "REST"
                says = [w for w in predicate if (cast.telling([w]) or cast.owners(w) or w == "it") and not is_level(w)]
                one = not {c for w in subject for c in cast.owners(w)}.isdisjoint(
                    c for w in says for c in cast.owners(w)
                )
                adjective = (
                    predicate[0] in vocabulary.COPULAS
                    and not any(map(cast.owners, says))
                    and not cast.is_unit(subject[-1])
                )
                if plural and says and not one and not adjective and not any(map(is_plural, predicate[:1])):
                    return [
                        *pieces[:index],
                        Piece("given", piece.place, "subject", subject),
                        piece._replace(words=predicate),
                        *pieces[index + 1 :],
                    ]
    return pieces
