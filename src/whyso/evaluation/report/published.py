"""The figures of Shrestha, Malberg and Groh (2025). whyso measured none of them."""

import csv
import re
from dataclasses import dataclass
from importlib.resources import files

SOURCE = "Shrestha, Malberg and Groh (2025)"
CAVEAT = (
    f"Rows marked published are from {SOURCE}, on their own 1,000 CLadder questions with no graph text, with their "
    "own prompts and variants. whyso did not measure them."
)
EARLIER = "That paper also cites Jin et al. (2023) for GPT-4 on CLadder: 62.03%, and 70.40% with CausalCoT."
BASE_MODEL = "GPT-4o"

# Tables 6 and 9: GPT-4o's first wrong step, in 50 errors of each method.
FIRST_WRONG_STEPS = {
    "causal-cot": {"graph": 3, "query type": 18, "formal query": 17, "data": 12},
    "causal-tot": {"graph": 4, "query type": 23, "formal query": 12, "data": 11},
}
# Tables 7 and 8, by the number of chains.
VOTE_SPLITS = {
    5: {"5 to 0": 535, "4 to 1": 246, "3 to 2": 218},
    10: {"10 to 0": 403, "9 to 1": 169, "8 to 2": 127, "7 to 3": 128, "6 to 4": 109, "5 to 5": 59},
}
# Table 10.
PROGRAM_ERRORS = {"wrong graph": 10, "wrong library call": 37, "code that failed to run": 13}

_SNAPSHOT_OR_TUNING = re.compile(r"-(?:\d{4}-\d\d-\d\d|\d{8}|\d{4}|latest|instruct|v\d\.\d|hf)\b|^meta-")


@dataclass(frozen=True)
class Published:
    """A row of table 2 or 4. `accuracy` is by variant and rung, where "" stands for all."""

    table: int
    model: str
    method: str
    samples: int | None
    accuracy: dict[tuple[str, str], float]

    def __str__(self) -> str:
        return f"{self.method}{f' ({self.samples} chains)' if self.samples else ''} with {self.model}"

    def is_of(self, model: str) -> bool:
        """Whether a provider's name for a model, such as openai/gpt-4o-2024-08-06, is this row's."""
        return _bare(model) == _bare(self.model)


def published_rows() -> list[Published]:
    rows = []
    for row in csv.DictReader(files(__package__).joinpath("published.csv").read_text(encoding="utf-8").splitlines()):
        table, model, method, samples = (row.pop(name) for name in ("table", "model", "method", "samples"))
        parts = {name: name.replace("all", "").partition(" ")[::2] for name in row}
        accuracy = {parts[name]: float(figure) for name, figure in row.items()}
        rows.append(Published(int(table), model, method, int(samples) if samples else None, accuracy))
    return rows


def _bare(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", _SNAPSHOT_OR_TUNING.sub("", name.lower().rpartition("/")[2]))
