"""causal-pot behind the server, with a sandbox that executes nothing."""

import pytest
import running
from scripted import ScriptedSandbox
from stores import ending, replica
from test_background import cut_short
from test_causal_pot import CRASH, OUTPUT, PROGRAM, QUESTION, Absent, block

import whyso


def test_a_bad_sandbox_setting_stops_the_server_from_starting(model_server):
    status, _, errors = running.run("serve", "--port", "0", "--model", "small", env={"WHYSO_SANDBOX_MEMORY_MB": "100"})
    assert status == 2
    assert "WHYSO_SANDBOX_MEMORY_MB" in errors


@pytest.mark.parametrize(
    ("sandbox", "status", "words"),
    [
        (ScriptedSandbox([OUTPUT]), 200, '"status":"estimated"'),
        (Absent([]), 503, "not_set_up"),
        (ScriptedSandbox([whyso.SandboxFailed("Gone.")]), 503, "sandbox_failed"),
    ],
)
def test_over_http(install, model_server, sandbox, status, words):
    install(sandbox)
    model_server.say(block(PROGRAM), "Answer: yes")
    with replica(model="small") as client:
        response = client.post("/v1/ask", json={"question": QUESTION, "method": "causal-pot"})
    assert response.status_code == status
    assert words in response.text


def test_a_server_with_no_docker_names_the_lack_but_not_its_own_paths(model_server, monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")
    with replica(model="small") as client:
        response = client.post("/v1/ask", json={"question": QUESTION, "method": "causal-pot"})
    assert (response.status_code, model_server.requests) == (503, [])
    assert "lacks the Docker sandbox" in response.text
    assert "none.sock" not in response.text


def test_a_resumed_run_neither_asks_for_a_program_nor_runs_one_again(install, store, model_server, caplog):
    def reply(request):
        return "Answer: yes" if "Value: 0.38" in request.prompt else block(PROGRAM)

    install(sandbox := ScriptedSandbox([CRASH, OUTPUT]))
    place, model = cut_short(store, model_server, reply, 2, method="causal-pot", question=QUESTION)
    with replica(model="small") as client:
        answer = ending(client, place).json()
    assert (answer["status"], answer["value"], model.paid.total(), len(sandbox.programs)) == ("estimated", 0.38, 3, 2)
    assert "cannot be read" not in caplog.text
