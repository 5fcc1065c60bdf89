"""Counting the chains' conclusions."""

from typing import NamedTuple

from whyso.graphs.prompting.conclusion import Conclusion


class Bloc(NamedTuple):
    """The chains that reached one conclusion."""

    conclusion: Conclusion
    chains: list[int]


def tally(votes: dict[int, Conclusion]) -> list[Bloc]:
    """The blocs, largest first. Numbers vote together where they differ only by rounding, and are never averaged."""
    backers = {
        conclusion: {chain for chain, vote in votes.items() if vote.agrees_with(conclusion)}
        for conclusion in votes.values()
    }
    blocs: list[Bloc] = []
    left = set(votes)
    while left:
        rivals = (Bloc(votes[chain], sorted(backers[votes[chain]] & left)) for chain in sorted(left))
        blocs.append(max(rivals, key=lambda bloc: _standing(bloc, votes)))
        left.difference_update(blocs[-1].chains)
    return blocs


def _standing(bloc: Bloc, votes: dict[int, Conclusion]) -> tuple[int, int, float]:
    """A bloc is named by the number most often written, and then by the most precise."""
    figure = bloc.conclusion.figure
    written = sum(votes[chain] == bloc.conclusion for chain in bloc.chains)
    return len(bloc.chains), written, -figure.rounding if figure else 0.0
