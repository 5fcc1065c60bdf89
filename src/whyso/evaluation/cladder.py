"""CLadder (Jin et al. 2023), in each form that it is published in."""

import logging
import zipfile
import zlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from whyso.decoding import parse_json, read_file, read_stream
from whyso.evaluation.benchmark import FILE_BYTES, Benchmark, Question
from whyso.evaluation.labelled_rows import groups_in, labelled_question
from whyso.evaluation.labels import id_of, text_of, verdict_of
from whyso.evaluation.questions import read_questions
from whyso.evaluation.rows import read_rows
from whyso.evaluation.spool import Spool
from whyso.evaluation.truth import truth_in_reasoning
from whyso.problem.errors import InvalidInput, NotSetUp

_DATA_SET = "causal-nlp/CLadder"
_DATA_FILE = "data/full_v1.5_default.csv"
_MODELS_ENDING = "meta-models.json"
_DEFAULT_SET = "balanced"
_GROUPS = ("rung", "query_type", "graph_id", "story_id", "question_property")
_VARIANTS = {"anticommonsense": "anticommonsensical", "nonsense": "nonsensical"}


def read_cladder(path: Path | None, question_set: str | None = None, default_set: str = _DEFAULT_SET) -> Benchmark:
    """Read v1 or v1.5 from `path`, or download v1.5. `question_set` chooses a file in a v1 folder or zip."""
    if path and path.is_dir():
        return _read_folder(path, question_set, default_set)
    if path and path.suffix.lower() == ".zip":
        return _read_zip(path, question_set, default_set)
    if question_set:
        raise InvalidInput("--set chooses a question file in a v1 folder or zip. Give one as PATH.")
    if path is None:
        return _read_csv(_download(), f"{_DATA_SET}, {_DATA_FILE}")
    if path.suffix.lower() == ".json":
        return _read_json(path)
    if path.suffix.lower() == ".jsonl":
        return read_questions(path)
    return _read_csv(path, str(path))


def _download() -> Path:
    from huggingface_hub import hf_hub_download

    # Its warning at each retry would bury the one message below.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return Path(hf_hub_download(_DATA_SET, _DATA_FILE, repo_type="dataset"))
    except Exception as error:  # The client's failures have no common base: its own, its HTTP library's, OSError.
        raise NotSetUp(
            f"Cannot download {_DATA_FILE} from the Hugging Face data set {_DATA_SET} ({type(error).__name__}). "
            "Check the network, or get the file another way and run: whyso eval cladder PATH"
        ) from error


def _read_csv(path: Path, source: str) -> Benchmark:
    rows = read_rows(path, "prompt", ("id", "label", *_GROUPS))
    if rows and not any("label" in row.cells for row in rows):
        raise InvalidInput(f'{source} has no "label" column, so it is not CLadder v1.5.')
    questions = Spool(
        _with_truth(labelled_question(row, position, "prompt", _groups(row.cells)), row.cells.get("reasoning"))
        for position, row in enumerate(rows, 1)
    )
    return Benchmark("cladder", source, questions)


def _read_json(path: Path) -> Benchmark:
    if path.name.endswith(_MODELS_ENDING):
        raise InvalidInput(f"{path} is the models file. Give the questions file beside it, or their folder.")
    records = _json_file(str(path))
    models = _models_file(_json_files_in(path.parent), f"the folder of {path}")
    return _read_v1(records, _json_file(models), str(path), models)


def _read_folder(folder: Path, question_set: str | None, default_set: str) -> Benchmark:
    questions, models = _choose_files(_json_files_in(folder), str(folder), question_set, default_set)
    return _read_v1(_json_file(questions), _json_file(models), questions, models)


def _read_zip(path: Path, question_set: str | None, default_set: str) -> Benchmark:
    try:
        with zipfile.ZipFile(path) as archive:

            def member(name: str) -> Any:
                with archive.open(name) as stream:
                    return parse_json(read_stream(stream, f"{path}: {name}", FILE_BYTES), f"{path}: {name}")

            questions, models = _choose_files(archive.namelist(), str(path), question_set, default_set)
            return _read_v1(member(questions), member(models), f"{path}: {questions}", f"{path}: {models}")
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InvalidInput(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


def _json_file(name: str) -> Any:
    return parse_json(read_file(Path(name), FILE_BYTES), name)


def _json_files_in(folder: Path) -> list[str]:
    return [file.as_posix() for file in folder.glob("*.json")]


def _named(names: Collection[str], wanted: Callable[[str], bool]) -> list[str]:
    # A zip made on a Mac holds a hidden twin of each file.
    return sorted(name for name in names if not (base := PurePosixPath(name).name).startswith(".") and wanted(base))


def _models_file(names: Collection[str], where: str) -> str:
    found = _named(names, lambda base: base.endswith(_MODELS_ENDING))
    if len(found) != 1:
        raise InvalidInput(
            f"CLadder v1 needs one models file, such as cladder-v1-{_MODELS_ENDING}, and {where} has {len(found)}."
        )
    return found[0]


def _choose_files(names: Collection[str], where: str, question_set: str | None, default_set: str) -> tuple[str, str]:
    """The questions file and the models file."""
    models = _models_file(names, where)
    files = _named(names, lambda base: base.endswith(".json") and not base.endswith(_MODELS_ENDING))
    if not files:
        raise InvalidInput(f"{where} has a models file and no questions file.")
    if len(files) == 1 and not question_set:
        return files[0], models
    sets = {PurePosixPath(name).stem.removeprefix("cladder-v1-").removeprefix("q-"): name for name in files}
    wanted = question_set or (default_set if default_set in sets else _DEFAULT_SET)
    if wanted not in sets:
        raise InvalidInput(f'{where} has no question set "{wanted}". Choose one with --set: {", ".join(sets)}.')
    return sets[wanted], models


def _read_v1(records: Any, models: Any, source: str, models_source: str) -> Benchmark:
    try:
        backgrounds = {model["model_id"]: model["background"] for model in models}
        flags = {model["model_id"]: model for model in models if "story_id" in model}
    except (KeyError, TypeError):
        raise InvalidInput(f'{models_source} is not a list of models with "model_id" and "background".') from None
    if not isinstance(records, list):
        raise InvalidInput(f"{source} is not a list of CLadder v1 questions.")
    questions = []
    for position, record in enumerate(records, 1):
        place = f"{source}, question {position}"
        try:
            meta = record["meta"]
            if meta["model_id"] not in backgrounds:
                raise InvalidInput(f"{place}: its model, {meta['model_id']}, is not in {models_source}.")
            parts = backgrounds[meta["model_id"]], record["given_info"], record["question"]
            text = " ".join(filter(None, map(text_of, parts)))
            answer = verdict_of(record["answer"], place)
        except (KeyError, TypeError):
            raise InvalidInput(
                f'{place}: a CLadder v1 question has "given_info", "question", "answer" and "meta" with "model_id".'
            ) from None
        groups = _groups(meta, flags.get(meta["model_id"]))
        question = Question(id_of(record.get("question_id"), position), place, text, answer, None, groups)
        questions.append(_with_truth(question, record.get("reasoning"), flags.get(meta["model_id"])))
    return Benchmark("cladder", source, questions)


def _with_truth(question: Question, reasoning: Any, model: Mapping[str, Any] | None = None) -> Question:
    """The worked solution is one text in v1.5, and an object of steps in v1."""
    steps = map(text_of, reasoning.values() if isinstance(reasoning, dict) else [reasoning])
    kind, states = question.groups.get("query_type", ""), (model or {}).get("variable_mapping")
    return replace(question, truth=truth_in_reasoning(steps, kind, question.text, states))


def _groups(cells: Mapping[str, Any], model: Mapping[str, Any] | None = None) -> dict[str, str]:
    """v1.5 tells the variant by a question's property, and v1 by a flag on its model."""
    groups = groups_in(cells, _GROUPS)
    if flags := {groups["question_property"]: True} if groups.get("question_property") else model:
        groups["variant"] = next((name for flag, name in _VARIANTS.items() if flags.get(flag)), "commonsensical")
    return groups
