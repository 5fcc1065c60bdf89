"""Reading CLadder and users' own question files. The samples are invented, in the published formats."""

import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from running import QUESTION, run, without_weights

from whyso.evaluation.cladder import read_cladder
from whyso.evaluation.questions import read_questions
from whyso.problem.errors import InvalidInput

CLEAN = 'id,topic,question,answer,value\na,t,"One, then?",yes,0.5\nb,t,Two?,no,\n'
MODELS = [{"model_id": 4, "background": "A has a direct effect on B."}]
V15 = f'id,prompt,label,reasoning,rung,query_type\n8,"{QUESTION}",yes,"two\nlines",2,ate\n'


def read(tmp_path, content, name="questions.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(q.id, q.text, q.answer, q.value, q.groups) for q in read_questions(tmp_path / name).questions]


def v1_questions(text="Does it?", model_id=4):
    meta = {"model_id": model_id, "rung": 2, "query_type": "ate", "groundtruth": 0.4}
    return [{"question_id": 9, "given_info": "Facts.", "question": text, "answer": "no", "meta": meta}]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "ID; Topic; Question; Answer; Value\na;t;One, then?;Yes;0,5\nb;t;Two?;NO;\n",
        "id\ttopic\tquestion\tanswer\tvalue\na\tt\tOne, then?\tTRUE\t50%\nb\tt\tTwo?\tFALSE\n",
        'sep=,\n"My" questions,,,,\n\n' + CLEAN.replace("yes", "1").replace("no", "0").replace("\nb", "\n,,,,\n\nb"),
        "Question\n" + CLEAN.replace("\n", ",,\n"),
        '{"ID": "a", "topic": "t", "Question": "One, then?", "answer": true, "value": 0.5, "meta": {"x": 1}}\r\n\r\n'
        '{"id": "b", "topic": "t", "question": "Two?", "answer": "No", "value": null}',
        '\n[\n{"ID": "a", "topic": "t", "Question": "One, then?", "answer": 1, "value": 0.5},\n'
        '{"id": "b", "topic": "t", "question": "Two?", "answer": false}]',
        "\n" * 40 + "[Draft] questions\n" + CLEAN,
        f"```csv\n{CLEAN}```\n",
        CLEAN + "Total,,,1,0.5\n",
        CLEAN + ",Grand total:,,2,\nAverage,,-,,0.5\n",
        CLEAN.replace("\na", "\n,,,,-\na"),
        CLEAN.replace("\na", "\n,name,(text),Yes/No,[%]\n---,---,---,---,---\na"),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    assert read(tmp_path, content, "questions.txt") == [
        ("a", "One, then?", "yes", 0.5, {"topic": "t"}),
        ("b", "Two?", "no", None, {"topic": "t"}),
    ]


def test_one_column_needs_no_quotes_and_gets_ids(tmp_path):
    assert read(tmp_path, "question\nOne, then?\nTwo; three?\n") == [
        (1, "One, then?", None, None, {}),
        (2, "Two; three?", None, None, {}),
    ]


def test_a_total_or_fence_under_the_questions_is_none_of_them(tmp_path):
    assert read(tmp_path, "```\nquestion,answer\nWhy?,1\nTOTAL,1\n```") == [(1, "Why?", "yes", None, {})]


def test_a_question_named_total_and_one_that_lost_its_text_are_kept(tmp_path):
    assert read(tmp_path, "id,question,answer\ntotal,Why?,yes\nb,,no\n") == [
        ("total", "Why?", "yes", None, {}),
        ("b", "", "no", None, {}),
    ]


def test_a_column_that_differs_in_nearly_every_row_is_no_group(tmp_path):
    rows = "".join(f"Why?,note {min(number, 18)},{number % 2}\n" for number in range(20))
    assert read(tmp_path, "question,note,half\n" + rows)[0][-1] == {"half": "0"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("[]", "is an empty list"),
        ('[{"question": "Why?"}, 3]', "item 2: this is not an object"),
        (b"question\rWhy?\rCaf\xe9?\r", "line 3: this is not UTF-8"),
        ("question,answer\n", "holds no questions"),
        ("text,answer\nWhy?,yes\n", 'no header row with a "question" column'),
        ("question,answer\nWhy?,yes\nHow?,maybe\n", "line 3: the label 'maybe'"),
        ("question,value\nWhy?,lots\n", "line 2: the value 'lots'"),
        ("question,value\nWhy?,1e999\n", "line 2: the value"),
        ("question;value\nWhy?;1,234\n", "line 2: the comma"),
        ("question,answer\nOne, then?,yes\n", "line 2: this row has 3 cells"),
        ('question,answer\nWhy?,no\n"How?,yes\nWhen?,no\n', "line 3: a quoted cell is not closed"),
        ("question,answer,Answer\nWhy?,yes,no\n", 'line 1: the column "answer" appears more than once'),
        ("question\nWhy?\nCafé?\n".encode("cp1252"), "line 3: this is not UTF-8"),
        ('{"question": "Why?"}\n{"question": \n', "line 2, column 14"),
        ('{"question": "Why?"}\n[1]\n', "line 2: JSON Lines needs one whole object"),
        ('{"text": "Why?"}\n', 'line 1: there is no "question" key'),
    ],
)
def test_a_bad_file_names_the_line_and_the_cause(tmp_path, content, message):
    with pytest.raises(InvalidInput, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize("target", ["", "cladder-v1-questions.json"])
def test_v1_puts_the_background_first(tmp_path, target):
    (tmp_path / "cladder-v1-questions.json").write_text(json.dumps(v1_questions()))
    (tmp_path / "cladder-v1-meta-models.json").write_text(json.dumps(MODELS))
    [question] = read_cladder(tmp_path / target).questions
    assert (question.id, question.text, question.answer) == (9, "A has a direct effect on B. Facts. Does it?", "no")
    assert question.groups == {"rung": "2", "query_type": "ate"}


def test_the_v1_zip_gives_the_balanced_set_unless_told_otherwise(tmp_path):
    path = tmp_path / "cladder-v1.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("data/cladder-v1-meta-models.json", json.dumps(MODELS))
        archive.writestr("__MACOSX/data/._cladder-v1-meta-models.json", b"\x00\xff")
        for name in ("easy", "balanced"):
            archive.writestr(f"data/cladder-v1-q-{name}.json", json.dumps(v1_questions(name)))
    assert read_cladder(path).questions[0].text.endswith("balanced")
    assert read_cladder(path, "easy").questions[0].text.endswith("easy")
    with pytest.raises(InvalidInput, match="--set: balanced, easy"):
        read_cladder(path, "hard")
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(InvalidInput, match="Cannot read"):
        read_cladder(path)


@pytest.mark.parametrize(
    ("questions", "models", "message"),
    [
        (v1_questions(), None, "needs one models file"),
        (v1_questions(model_id=5), MODELS, "question 1: its model, 5, is not in"),
        ([*v1_questions(), {"question": "Why?"}], MODELS, "question 2: a CLadder v1 question has"),
        ({"question": "Why?"}, MODELS, "not a list of CLadder v1 questions"),
        (v1_questions(), [1], "not a list of models"),
    ],
)
def test_bad_v1_files(tmp_path, questions, models, message):
    (tmp_path / "questions.json").write_text(json.dumps(questions))
    if models:
        (tmp_path / "meta-models.json").write_text(json.dumps(models))
    with pytest.raises(InvalidInput, match=message):
        read_cladder(tmp_path / "questions.json")


def test_v15(tmp_path):
    (tmp_path / "v1.5.csv").write_text(V15)
    [question] = read_cladder(tmp_path / "v1.5.csv").questions
    assert (question.id, question.text, question.answer) == ("8", QUESTION.strip(), "yes")
    assert question.groups == {"rung": "2", "query_type": "ate"}


class Hub(BaseHTTPRequestHandler):
    """Serves the one file, as Hugging Face does."""

    def do_HEAD(self):
        found = self.path.startswith("/datasets/causal-nlp/CLadder/") and self.path.endswith("full_v1.5_default.csv")
        self.send_response(200 if found else 404)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", f'"{"b" * 40}"')
        self.send_header("Content-Length", str(len(V15)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(V15.encode())


def test_v15_is_downloaded_once(tmp_path, monkeypatch):
    from huggingface_hub import constants

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{hub.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        downloaded = read_cladder(None)
        hub.shutdown()
    assert [question.id for question in downloaded.questions] == ["8"]
    assert read_cladder(None) == downloaded


def test_without_a_network_the_message_says_what_to_do(tmp_path):
    status, _, err = run("eval", "cladder", "--out", tmp_path / "out", env=without_weights(tmp_path))
    assert status == 1
    assert err.endswith("whyso eval cladder PATH\n")
    assert err.count("\n") == 1
