"""Where the reader's encoder comes from."""

import os
import shutil

from running import QUESTION, run, without_weights

from whyso.reader import embedding


def test_a_folder_stands_in_for_the_download(tmp_path):
    for name in embedding._FILES:
        (tmp_path / "reader" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(embedding._fetch(name), tmp_path / "reader" / name)
    offline = without_weights(tmp_path / "empty") | {"WHYSO_READER_DIR": str(tmp_path / "reader")}
    status, output, _ = run("ask", QUESTION, env=offline)
    assert (status, output.splitlines()[0]) == (0, "Yes")

    (tmp_path / "reader" / embedding._FILES[0]).write_bytes(b"cut short")
    status, _, errors = run("ask", QUESTION, env=offline)
    assert status == 1 and "cannot be loaded" in errors


def test_without_a_network_it_says_what_to_do(tmp_path):
    status, output, errors = run("ask", QUESTION, env=without_weights(tmp_path))
    assert (status, output) == (1, "")
    assert "WHYSO_READER_DIR" in errors and "whyso solve" in errors


def test_the_runtimes_telemetry_is_off(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    embedding._Encoder(*map(embedding._fetch, embedding._FILES))
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
