"""What the report holds, in order."""

from dataclasses import asdict, dataclass

from whyso.evaluation.report.accuracy import by_group, cost, outcomes
from whyso.evaluation.report.errors import error_analysis
from whyso.evaluation.report.findings import Findings
from whyso.evaluation.report.ladder import by_variant_and_rung
from whyso.evaluation.report.pairing import paired_tests
from whyso.evaluation.report.tables import Row, Section, Table, amount
from whyso.evaluation.summary import Summary


@dataclass(frozen=True)
class Contents:
    title: str
    warnings: list[str]
    sections: list[Section]


def contents(findings: Findings) -> Contents:
    parts = outcomes, by_variant_and_rung, paired_tests, cost, error_analysis, by_group, _the_run
    title = f"Evaluation of {findings.about.source}" if findings.about else "Evaluation"
    return Contents(title, _warnings(findings), [section for part in parts if (section := part(findings)).tables])


def _warnings(findings: Findings) -> list[str]:
    warnings = []
    if not isinstance(findings.about, Summary) or findings.about.unanswered:
        done = sum(own.score.questions for own in findings.cells)
        warnings.append(f"This run is not finished. The figures are of the results so far: {done:,}.")
    if failed := sum(own.score.failed for own in findings.cells):
        warnings.append(
            f"Failed results: {failed:,}. They are not wrong answers, but they hold accuracy down until the same "
            "command is run again."
        )
    if findings.is_perturbed and any(own.cell.method in ("auto", "builtin", "formalize") for own in findings.cells):
        warnings.append(
            "whyso perturb made these variants, and it keeps only what whyso answers rightly. So they flatter "
            "builtin, auto and formalize."
        )
    return warnings


def _the_run(findings: Findings) -> Section:
    if (about := findings.about) is None:
        return Section("")
    facts = {"whyso": about.whyso_version, "benchmark": about.benchmark, "data, SHA-256": about.data_sha256}
    settings = asdict(about.settings) | {
        name: value for name, value in about.model_settings.items() if value is not None
    }
    prices = {
        f"price of {model}": f"{own.input:g} in and {own.output:g} out, for a million tokens"
        for model, own in findings.prices.items()
    }
    seconds = {"seconds": amount(about.seconds)} if isinstance(about, Summary) else {}
    rows = [
        Row([name, ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)])
        for name, value in (facts | settings | prices | seconds).items()
        if value is not None
    ]
    return Section("The run", [Table("", ["Setting", "Value"], rows, labels=2)])
