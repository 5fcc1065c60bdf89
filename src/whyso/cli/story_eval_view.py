"""An evaluation of stories as a person sees it: progress on standard error, then the tables."""

import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from whyso.cli.printable import printable
from whyso.evaluation.stories.folder import StoryResult
from whyso.evaluation.stories.runner import OnResult, StorySummary
from whyso.evaluation.stories.scoring import Scores
from whyso.evaluation.stories.win_rates import Rates, WinRates

_SECONDS_BETWEEN_LINES = 5
_MOST_ERRORS_SHOWN = 10
_WIDTH_IN_A_PIPE = 200
_TITLES = {"bleu4": "BLEU-4", "rouge_l": "ROUGE-L", "cider": "CIDEr", "bertscore": "BERTScore"}
_BASELINE = "baseline: copy the ending"


def show_progress(source: str) -> OnResult:
    """A line every few seconds, and the first calls that failed."""
    logged_at, errors = time.monotonic(), 0

    def on_result(result: StoryResult, done: int, total: int) -> None:
        nonlocal logged_at, errors
        if result.error and (errors := errors + 1) <= _MOST_ERRORS_SHOWN:
            print(printable(f"Story {result.id}: {result.error}"), file=sys.stderr)
        if done == total or time.monotonic() - logged_at >= _SECONDS_BETWEEN_LINES:
            print(f"{done:,} of {total:,} outputs", file=sys.stderr)
            logged_at = time.monotonic()

    print(printable(f"Scoring {source}"), file=sys.stderr)
    return on_result


def show_summary(summary: StorySummary, folder: Path) -> None:
    """Print each system beside the baseline, and then how far each is from the first."""
    systems = [*summary.systems.items(), (_BASELINE, summary.baseline)]
    titles = [_TITLES[metric] for metric in summary.metrics]
    heading = f"{summary.stories:,} {'story' if summary.stories == 1 else 'stories'}"
    _show_table([heading, *titles, "Copies", "Empty"], ([name, *_scores(scores)] for name, scores in systems))
    (first, _), *others = systems
    _show_table([f"Minus {first}", *titles], ([name, *_differences(scores)] for name, scores in others))
    notes = ["In brackets are 95% intervals, by resampling the stories. Those of the differences are paired."]
    if summary.failed:
        notes.append(f"Stories left out because a call failed: {summary.failed:,}. The same command tries them again.")
    if summary.model:
        usage = summary.usage
        tokens = f"{usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"
        notes.append(f"Calls to {summary.model}: {usage.model_calls:,}, with {tokens}.")
    if summary.reused:
        notes.append(f"Outputs kept from an earlier run in this folder, and not paid for again: {summary.reused:,}.")
    print(printable("\n".join([*notes, f"Results are in {folder}"])))


def show_win_rates(found: WinRates) -> None:
    """Print how often each run was preferred, for each aspect."""
    titles = ["Preferred for", found.first, "Tie", found.second, "Ratings", "p", "Agreement"]
    _show_table(titles, ([aspect.replace("_", " "), *_rates(rates)] for aspect, rates in found.aspects.items()))
    print("p is from a sign test over the stories. Agreement is between raters of the same story.")
    if found.unrated:
        print(f"Cells not rated, which count for nobody: {found.unrated:,}.")


def _show_table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The first column holds names, and the others figures."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, title in enumerate(titles):
        table.add_column(Text(printable(title)), justify="right" if place else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else _WIDTH_IN_A_PIPE).print(table, "")


def _scores(scores: Scores) -> list[str]:
    spans = zip(scores.metrics.values(), scores.intervals.values(), strict=True)
    figures = [f"{value:.1f} [{low:.1f}, {high:.1f}]" for value, (low, high) in spans]
    return [*figures, f"{scores.copies:.1f}%", f"{scores.empty:.1f}%"]


def _rates(rates: Rates) -> list[str]:
    shares = [f"{share:.1f}%" for share in (rates.first, rates.tie, rates.second)]
    agreement = "-" if rates.agreement is None else f"{rates.agreement:.0f}%"
    return [*shares, f"{rates.ratings:,}", f"{rates.p_value:.2g}", agreement]


def _differences(scores: Scores) -> list[str]:
    return [f"{gap.value:+.1f} [{gap.interval[0]:+.1f}, {gap.interval[1]:+.1f}]" for gap in scores.differences.values()]
