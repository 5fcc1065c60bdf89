"""`whyso ratings`: people compare two runs on stories. The commands import what they need when they run."""

from pathlib import Path
from typing import Annotated

import typer

from whyso.cli.printable import printable

ratings_app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Have people compare two runs on stories.")

_RUN = "The folder of a `whyso eval art` or `timetravel`; FOLDER:FORM where it holds several."


@ratings_app.command()
def export(
    first: Annotated[str, typer.Argument(metavar="RUN", help=_RUN)],
    second: Annotated[str, typer.Argument(metavar="OTHER", help="The run to compare it with.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The sheet. Its key goes beside it.")] = Path("ratings.csv"),
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How many stories to draw. Default: up to 100.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="For the stories, their order and the sides.")] = 0,
) -> None:
    """Write a blind, shuffled sheet of the two runs' outputs."""
    from whyso.evaluation.stories import sheets

    key = sheets.export(first, second, out, sample, seed)
    said = [
        f"Pairs written to {out}: {len(key.items):,}. Give each rater a copy, and keep {sheets.key_beside(out)} back.",
        f"Under {', '.join(sheets.ASPECTS[key.benchmark])}, they write the better output's number, or 0 for a tie.",
    ]
    typer.echo(printable("\n".join(said)))


@ratings_app.command()
def score(
    filled: Annotated[list[Path], typer.Argument(metavar="SHEET...", help="A filled sheet from each rater.")],
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: the key beside the first sheet.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of the table.")] = False,
) -> None:
    """Turn filled sheets into win rates."""
    from whyso.cli.story_eval_view import show_win_rates
    from whyso.evaluation.stories.win_rates import win_rates

    found = win_rates(filled, key)
    if as_json:
        typer.echo(found.model_dump_json(indent=2, ensure_ascii=True))
    else:
        show_win_rates(found)
