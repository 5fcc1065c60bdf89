"""Questions about probabilities and effects, put together from the roles of their events."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from whyso.reader.lexicon import word_set
from whyso.reader.outright.cues import quantity_named
from whyso.reader.outright.parts import Event, Part, Words
from whyso.reader.outright.roles import Cast, NotUnderstood, Role, cast
from whyso.reader.outright.states import States
from whyso.reader.reading import Asked, State
from whyso.reader.statements import Kind

_ALLOWED = word_set("""
    quantity lower upper bounds natural mediator up down change probability instead observed given do set hold further
    if suppose consider what would auxiliary have yields of on for with through and comma close filler
""")
# A sentence that leads up to the question may suppose, or report what was seen, but claims nothing else.
_ONLY_IN_THE_QUESTION = frozenset(["lower", "upper", "bounds", "up", "down", "change", "probability"])
_CAUSATION: dict[str, Kind] = {"PN": "necessity", "PS": "sufficiency", "PNS": "necessity and sufficiency"}


def read_effect_question(
    leading: Sequence[Sequence[Part]], asking: Sequence[Part], states: Mapping[str, States]
) -> Asked:
    """`leading` holds the sentences that set the question up, such as "Suppose X had been low."."""
    cuts = [place for place, part in enumerate(asking) if isinstance(part, Words) and part.cue == "minus"]
    if len(cuts) != 1:
        return _Question(leading, asking, states).asked()
    first, second = (_Question(leading, half, states).asked() for half in (asking[: cuts[0]], asking[cuts[0] + 1 :]))
    if first.kind != "supposition" or not first.cause or first.end or first.direction or not first.wants_number:
        raise NotUnderstood
    if second != replace(first, cause=first.cause.other):
        raise NotUnderstood
    return replace(first, kind="effect")


class _Question:
    def __init__(self, leading: Sequence[Sequence[Part]], asking: Sequence[Part], states: Mapping[str, States]) -> None:
        self._states = states
        self._unranked: list[str] = []
        words = [part for parts in (*leading, asking) for part in parts if isinstance(part, Words)]
        self._cues = {word.cue for word in words}
        if not self._cues <= _ALLOWED:
            raise NotUnderstood
        self._quantity = _one_quantity({quantity_named(word.text) for word in words if word.cue == "quantity"})
        self._will = any(word.text == "will" for word in words)
        self._events: dict[Role, list[Event]] = defaultdict(list)
        self._contrast = bool(self._cues & {"up", "down", "change"} or self._quantity)
        casts = [part for part in cast(asking) if isinstance(part, Cast)]
        if _count_probabilities(asking) > 1:
            raise NotUnderstood
        for parts in leading:
            self._lead_with(parts, casts)
        for role, event, _ in casts:
            self._events[role].append(event)
        self._moods = {mood for events in self._events.values() for event in events for mood in event.moods}
        self._direction = self._one_direction()
        self._contrast |= bool(self._direction)

    def _lead_with(self, parts: Sequence[Part], question: list[Cast]) -> None:
        cues = {part.cue for part in parts if isinstance(part, Words)}
        casts = [part for part in cast(parts) if isinstance(part, Cast)]
        if "what" not in cues and (cues & _ONLY_IN_THE_QUESTION or ("quantity" in cues and "consider" not in cues)):
            raise NotUnderstood
        if not casts and cues.isdisjoint(("quantity", "change", "lower", "upper", "bounds")):
            raise NotUnderstood
        changed = {event.variable for role, event, _ in question if role in ("if", "set")}
        reports = not changed.isdisjoint(event.variable for _, event, _ in casts)
        for role, event, _ in casts:
            if (role == "none" and "quantity" not in cues) or (role == "asked" and "have" in cues):
                role = "given"
            elif role == "suppose" and changed and "supposed" not in event.moods and "further" not in cues:
                # "Suppose X. Would Y occur if Z?" may say that X was seen, or that it is imposed along with Z.
                if not reports:
                    raise NotUnderstood
                role = "given"
            elif role in ("outcome", "asked", "if"):
                raise NotUnderstood
            self._events["given" if role in ("with", "for") and "quantity" not in cues else role].append(event)

    def _one_direction(self) -> int:
        up, down = "up" in self._cues or "more" in self._moods, "down" in self._cues or "less" in self._moods
        if up and down:
            raise NotUnderstood
        return up - down

    def _take(self, *roles: Role) -> list[Event]:
        return [event for role in roles for event in self._events.pop(role, [])]

    def _state(self, event: Event) -> State:
        if not event.variable:
            raise NotUnderstood
        state = State(event.variable, self._states[event.variable].value(event))
        if event.former and self._state(event.former) != state.other:
            raise NotUnderstood
        return state

    def _all(self, events: Sequence[Event]) -> tuple[State, ...]:
        states = tuple(dict.fromkeys(map(self._state, events)))
        if len({state.variable for state in states}) < len(states):
            raise NotUnderstood
        return states

    def _more(self, event: Event) -> State:
        """The state that is named or, of a variable that is only named, the one that is more."""
        if event.state or event.negated or not event.variable:
            return self._state(event)
        if self._states[event.variable].more is None:
            self._unranked.append(event.variable)
        return State(event.variable, 1)

    def asked(self) -> Asked:
        named_cause, named_effect = self._named_pair()
        outcomes, settings = self._outcomes_and_settings()
        held, natural, through = self._take("held"), self._take("natural"), self._take("through")
        given, instead = self._all(self._take("given", "with", "for")), self._all(self._take("instead"))
        if self._events and any(self._events.values()):
            raise NotUnderstood
        contrast = self._contrast
        effects = tuple(map(self._more, outcomes or named_effect)) if contrast else self._all(outcomes)
        if not effects or any(effect.variable != event.variable for event in named_effect for effect in effects):
            raise NotUnderstood
        if named_effect and named_effect[0].state and self._more(named_effect[0]) != effects[0]:
            raise NotUnderstood
        wants_number = "what" in self._cues or ("probability" in self._cues and not self._direction)
        asked = Asked("probability", effects, None, None, given, (), self._direction, wants_number, end=self._end())
        mediated = through or natural or any(not (e.state or e.negated or e.happens) for e in held if contrast)
        if self._quantity in _CAUSATION:
            asked = self._causation(
                asked, named_cause, settings, asks_outcome=bool(outcomes), extra=held + natural + through
            )
        elif self._quantity in ("NDE", "NIE") or mediated or (self._quantity == "direct" and not held and not given):
            asked = self._mediation(asked, named_cause, settings, held, natural, through)
        elif settings or named_cause or held:
            asked = self._intervention(asked, named_cause, settings, held, contrast, bool(instead))
        elif contrast:
            asked = self._association(asked, instead)
        elif not wants_number or "probability" not in self._cues or ("would" in self._cues and not self._will):
            raise NotUnderstood
        return self._checked(asked, instead, named_cause)

    def _named_pair(self) -> tuple[list[Event], list[Event]]:
        """The X and Y of "the effect of X on Y" or "X's effect on Y"."""
        if not self._quantity:
            return [], []
        causes, effects = self._take("of", "none"), self._take("on")
        if self._quantity in _CAUSATION and not effects:
            effects = self._take("for")
        if not causes and effects and len(self._events["asked"]) == 1:
            causes = self._take("asked")
        causes, effects = list(dict.fromkeys(causes)), list(dict.fromkeys(effects))
        if len(causes) > 1 or len(effects) > 1:
            raise NotUnderstood
        return causes, effects

    def _outcomes_and_settings(self) -> tuple[list[Event], list[Event]]:
        outcomes, asked = self._take("outcome"), self._take("asked")
        settings = self._take("set")
        would = "would" in self._cues or "outcome" in self._moods
        counts = self._contrast or "probability" in self._cues
        # "If" only selects cases, unless something shows that a change is meant.
        supposed = self._take("suppose", "if")
        unreal = would or self._quantity or settings or not counts
        # In "if X was high, ... had X been low", the first is what happened.
        seen = [event for event in supposed if event.moods == {"stated"}]
        again = {event.variable for event in settings + supposed if event not in seen}
        reported = not again.isdisjoint(event.variable for event in seen) or (self._quantity == "CDE" and asked)
        for event in supposed:
            changes = "supposed" in event.moods or (unreal and not (reported and event in seen))
            (settings if changes else self._events["given"]).append(event)
        if self._will and counts and not self._quantity and any(event.moods == {"stated"} for event in settings):
            raise NotUnderstood
        if would and not self._will and not (settings or self._quantity or (outcomes and asked)):
            settings = self._take("with")
        if "yields" in self._cues and not self._contrast and "probability" not in self._cues:
            raise NotUnderstood  # "Does X cause Y?" may be about the graph.
        if outcomes and asked:
            # As in "does high X raise the chance of Y?"
            if settings or not (self._contrast or "yields" in self._cues):
                raise NotUnderstood
            settings = [replace(event, moods=event.moods | {"set"}) for event in asked]
        return outcomes or asked, settings

    def _end(self) -> str:
        ends = self._cues & {"lower", "upper"}
        if len(ends) > 1 or (ends and ("bounds" in self._cues or self._direction)):
            raise NotUnderstood
        return str(ends.pop()) if ends else ""

    def _cause(self, named: list[Event], settings: list[Event]) -> tuple[State, list[Event]]:
        """The cause in the state that it is given, and what else is set."""
        lead = [event for event in settings if event.variable == (named or settings)[0].variable]
        if settings and not lead and self._quantity != "CDE":
            raise NotUnderstood
        causes = {self._more(event) for event in lead + [event for event in named if event.state or not lead]}
        if len(causes) > 1:
            raise NotUnderstood
        return causes.pop(), [event for event in settings if event not in lead]

    def _causation(
        self, asked: Asked, named: list[Event], settings: list[Event], *, asks_outcome: bool, extra: list[Event]
    ) -> Asked:
        kind = _CAUSATION[self._quantity]
        if extra or asked.direction or not (named or settings):
            raise NotUnderstood
        cause, others = self._cause([] if settings else named, settings)
        effect = asked.effect[0]
        seen = {state.variable: state for state in asked.given}
        if not settings and not asks_outcome and seen.keys() == {cause.variable, effect.variable}:
            self._unranked.clear()
            cause, effect = seen[cause.variable], seen[effect.variable]
            cause, effect = (cause.other, effect.other) if kind == "sufficiency" else (cause, effect)
        elif settings and asks_outcome and kind == "necessity":
            cause, effect = cause.other, effect.other
        elif bool(settings) != asks_outcome or (settings and kind != "sufficiency"):
            raise NotUnderstood
        actual = {"necessity": {cause, effect}, "sufficiency": {cause.other, effect.other}}.get(kind, set())
        if others or ((asked.given or settings) and set(asked.given) != actual):
            raise NotUnderstood
        return replace(asked, kind=kind, cause=cause, effect=(effect,), given=(), wants_number=True)

    def _mediation(
        self,
        asked: Asked,
        named: list[Event],
        settings: list[Event],
        held: list[Event],
        natural: list[Event],
        through: list[Event],
    ) -> Asked:
        # The mediator "changes to what it would be under" a state of the cause.
        moved = [event for event in settings if not event.state and (natural or not event.variable)]
        settings = [event for event in settings if event not in moved]
        if not (source := natural or named or settings) or asked.given:
            raise NotUnderstood
        variable = source[0].variable
        still = [event for event in held if event.variable == variable]
        mediators = [event for event in held if event not in still]
        indirect = self._quantity == "NIE" or (self._quantity in ("", "effect") and bool(still or through))
        if self._quantity not in ("", "effect", "direct", "NDE", "NIE") or any(e.state for e in mediators + through):
            raise NotUnderstood
        if not (named or settings or indirect):
            raise NotUnderstood
        if indirect:
            cause, others = self._cause(named, natural or settings)
            baseline = [event for event in still if event.state] + (settings if natural else [])
            wrong = mediators
        else:
            cause, others = self._cause(named, settings)
            baseline, wrong = natural, still + through + ([] if natural else moved)
        if others or wrong or any(self._state(event) != cause.other for event in baseline):
            raise NotUnderstood
        via = tuple(dict.fromkeys(event.variable for event in mediators + through + moved if event.variable))
        return replace(asked, kind="indirect" if indirect else "direct", cause=cause, through=via)

    def _intervention(
        self, asked: Asked, named: list[Event], settings: list[Event], held: list[Event], contrast: bool, instead: bool
    ) -> Asked:
        if not named and not settings:
            settings, held = held, []
        if not contrast:
            cause, *others = self._all(settings + held)
            compared = instead or any(event.former for event in settings)
            return replace(
                asked, kind="supposition", cause=cause, held=tuple(others), instead=cause.other if compared else None
            )
        cause, rest = self._cause(named, settings)
        fixed = self._all(rest + held)
        actual = [state for state in asked.given if state.variable == cause.variable]
        if self._quantity in ("CDE", "direct"):
            # What a controlled direct effect is "conditioned on" is held there.
            if (self._quantity == "direct" and asked.given) or not (fixed := fixed + asked.given):
                raise NotUnderstood
            return replace(asked, kind="effect", cause=cause, held=fixed, given=())
        if self._quantity == "ETT" and not settings:
            if actual and not named[0].state:
                cause, self._unranked = actual[0], [name for name in self._unranked if name != cause.variable]
            if fixed or actual not in ([], [cause]):
                raise NotUnderstood
            return replace(asked, kind="effect", cause=cause, given=tuple(dict.fromkeys((cause, *asked.given))))
        if self._quantity == "ETT" and not actual:
            raise NotUnderstood
        imposed = self._quantity or held or instead or any("set" in e.moods or e.former for e in settings)
        if (actual and settings) or (rest and not named) or not (imposed or "set" in self._cues):
            return replace(asked, kind="supposition", cause=cause, held=fixed, wants_change=True)
        return replace(asked, kind="effect", cause=cause, held=fixed)

    def _association(self, asked: Asked, instead: tuple[State, ...]) -> Asked:
        causes = [state for state in asked.given if not instead or state.other in instead]
        if len(causes) != 1 or self._quantity or "would" in self._cues:
            raise NotUnderstood
        others = tuple(state for state in asked.given if state != causes[0])
        return replace(asked, kind="association", cause=causes[0], given=others)

    def _checked(self, asked: Asked, instead: tuple[State, ...], named: list[Event]) -> Asked:
        imposed = [asked.cause, *asked.held] if asked.cause else []
        parts = [state.variable for state in (*imposed, *asked.effect)] + list(asked.through)
        replaced = {state.other for state in imposed}
        if len(set(parts)) < len(parts) or not replaced.issuperset(instead) or (imposed and len(asked.effect) > 1):
            raise NotUnderstood
        if named and (not asked.cause or asked.cause.variable != named[0].variable):
            raise NotUnderstood
        return replace(asked, unranked=tuple(dict.fromkeys(self._unranked)))


def _count_probabilities(parts: Sequence[Part]) -> int:
    told = [part for part in parts if isinstance(part, Event) or part.cue != "filler"]
    return sum(isinstance(a, Words) and a.cue == "probability" and isinstance(b, Event) for a, b in pairwise(told))


def _one_quantity(named: set[str]) -> str:
    """The most exact of the names that a question gives to its quantity, which must not differ."""
    for vague in "effect", "direct":
        if len(named) > 1 and (vague == "effect" or named & {"CDE", "NDE"}):
            named.discard(vague)
    if len(named) > 1:
        raise NotUnderstood
    return named.pop() if named else ""
