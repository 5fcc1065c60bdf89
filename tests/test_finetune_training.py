"""Real training, on the processor and on any GPU. `make test-finetune` installs torch and runs these."""

import gc
import json
import multiprocessing
import os
import signal
import sys
from pathlib import Path

import pytest
from finetuning import CODE, finetune
from running import QUESTION, run
from transformers_server import MODEL, transformers_serving

from whyso import Answer, InvalidInput, NotSetUp, WhysoError
from whyso.finetuning.examples import Example, read_examples
from whyso.finetuning.tokens import encode, padded

pytestmark = pytest.mark.finetune

TRAINED = read_examples(CODE)[:4]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """An untrained model that has no chat template and no padding token, as base models often have not."""
    import tokenizers
    import transformers

    folder = tmp_path_factory.mktemp("tiny")
    pieces = tokenizers.ByteLevelBPETokenizer()
    pieces.train_from_iterator([text for example in TRAINED for text in example], special_tokens=["</s>"])
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer, eos_token="</s>")
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 2}
    transformers.set_seed(0)
    config = transformers.LlamaConfig(vocab_size=len(tokenizer), attention_dropout=0.1, **sizes)
    transformers.LlamaForCausalLM(config).save_pretrained(folder)
    return folder


def train(model, out, *options) -> dict:
    return finetune(CODE, out, "--model", model, "--device", "cpu", *options)["training"]


def loaded(folder):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    return AutoModelForCausalLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)


def loss_of(folder) -> float:
    import torch

    model, tokenizer = loaded(folder)
    batch = padded([encode(example, tokenizer, 512) for example in TRAINED])
    with torch.no_grad():
        return float(model(**{name: torch.tensor(rows) for name, rows in batch.items()}).loss)


def test_a_real_models_loss_falls_and_whyso_gets_replies_from_it(tmp_path):
    out = tmp_path / "my model"
    training = train(MODEL, out, "--epochs", 3, "--fraction", 0.5)
    first, second, third = training["losses"]
    assert first == pytest.approx(training["loss_before"], rel=1e-3)
    assert first > second > third > training["loss_after"]

    with transformers_serving(Path(sys.executable).parent, str(out), tmp_path / "log") as url:
        settings = {"OPENAI_BASE_URL": url, "WHYSO_MODEL": str(out), "WHYSO_REPLY_TOKENS": "4"}
        _, printed, errors = run("ask", QUESTION, "--method", "io", "--json", env=settings)
    assert printed, errors
    reply, *_ = [step.reply for step in Answer.model_validate_json(printed).trace if hasattr(step, "reply")]
    assert reply.strip()


def test_a_base_model_learns_the_outputs_and_where_to_stop(tiny, tmp_path):
    train(tiny, tmp_path, "--epochs", 80, "--learning-rate", 0.01)
    model, tokenizer = loaded(tmp_path)
    turn = [{"role": "user", "content": TRAINED[2].prompt}]
    prompt = tokenizer.apply_chat_template(turn, add_generation_prompt=True, return_tensors="pt")
    reply = model.generate(**prompt, max_new_tokens=60)[0, prompt["input_ids"].shape[1] :]
    assert tokenizer.decode(reply) == TRAINED[2].output + "</s>"
    assert (tmp_path / "model.safetensors").stat().st_mode == (tmp_path / "config.json").stat().st_mode


def test_a_single_step_teaches_something(tiny, tmp_path):
    training = train(tiny, tmp_path)
    assert training["steps"] == 1
    assert training["loss_after"] < training["loss_before"]


def test_adapters_are_merged_into_the_saved_model(tiny, tmp_path):
    training = train(tiny, tmp_path, "--lora", "--epochs", 5, "--learning-rate", 0.01)
    assert training["loss_after"] < training["loss_before"] - 0.1
    assert loss_of(tmp_path) == pytest.approx(training["loss_after"], abs=1e-4)
    assert [path.parent.name for path in tmp_path.rglob("adapter_config.json")] == ["adapter"]
    before, after = (loaded(folder)[0].get_input_embeddings().weight for folder in (tiny, tmp_path))
    assert before.equal(after)


def killed_while_saving_step_4(*arguments):
    from transformers import Trainer

    save = Trainer._save_rng_state
    Trainer._save_rng_state = lambda self, folder: (
        os.kill(os.getpid(), signal.SIGKILL) if self.state.global_step == 4 else save(self, folder)
    )
    train(*arguments)


@pytest.mark.parametrize("kind", [[], ["--lora"]], ids=["full", "lora"])
def test_a_killed_run_goes_on_to_the_very_same_weights(tiny, tmp_path, kind):
    options = [*kind, "--epochs", 3, "--batch-size", 2, "--micro-batch-size", 1, "--learning-rate", 0.01]
    whole, cut = tmp_path / "whole", tmp_path / "cut"
    expected = train(tiny, whole, *options)
    process = multiprocessing.get_context("fork").Process(
        target=killed_while_saving_step_4, args=[tiny, cut, *options, "--checkpoint-seconds", 0]
    )
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL
    assert sorted(path.name for path in (cut / "checkpoints").iterdir()) == ["checkpoint-4", "step-3"]

    with pytest.raises(InvalidInput, match="started with --epochs 3, and this run has --epochs 4"):
        train(tiny, cut, *options, "--epochs", 4)
    (cut / "checkpoints/step-3/scaler.pt").touch()  # As a GPU in float16 leaves one.
    assert train(tiny, cut, *options) == expected | {"resumed_from_step": 3}
    assert (cut / "model.safetensors").read_bytes() == (whole / "model.safetensors").read_bytes()
    assert not (cut / "checkpoints").exists()


def test_long_examples_are_cut_or_left_out_and_counted(tiny, tmp_path):
    prompts = sorted(len(encode(example, loaded_tokenizer(tiny), 512).prompt) for example in TRAINED)
    training = train(tiny, tmp_path / "some", "--max-length", prompts[0] + 1)
    kept = prompts.count(prompts[0])
    assert (training["examples"], training["truncated"], training["too_long"]) == (kept, kept, 4 - kept)
    with pytest.raises(InvalidInput, match="Raise --max-length"):
        train(tiny, tmp_path / "none", "--max-length", 5)


def loaded_tokenizer(folder):
    from whyso.finetuning.pretrained import Pretrained
    from whyso.finetuning.settings import Machine, Recipe

    return Pretrained(Recipe(str(folder)), Machine("cpu")).tokenizer


def test_an_output_that_names_the_end_token_does_not_end_there(tiny):
    tokenizer = loaded_tokenizer(tiny)
    output = encode(Example("Strike it out.", "", "<s>old</s> new"), tokenizer, 512).output
    assert output.index(tokenizer.eos_token_id) == len(output) - 1


def test_a_run_that_diverges_saves_no_model(tiny, tmp_path):
    with pytest.raises(WhysoError, match="no longer a number"):
        train(tiny, tmp_path, "--epochs", 5, "--learning-rate", 1e38)
    assert not (tmp_path / "config.json").exists()


def test_a_wrong_model_leaves_the_folder_free(tiny, tmp_path):
    out, encoder = tmp_path / "out", tmp_path / "encoder"
    loaded_tokenizer(tiny).save_pretrained(encoder)
    (encoder / "config.json").write_text(json.dumps({"model_type": "bert"}))
    with pytest.raises(NotSetUp, match="Cannot load"):
        train(tmp_path / "absent", out)
    with pytest.raises(InvalidInput, match="not a causal language model"):
        train(encoder, out)
    with pytest.raises(InvalidInput, match="at most 2,048 tokens"):
        train(tiny, out, "--max-length", 5000)
    assert train(tiny, out, "--seed", 1)["steps"] == 1


@pytest.mark.parametrize("kind", [[], ["--lora"]], ids=["full", "lora"])
def test_a_gpus_settings_learn_as_32_bits_do(tiny, tmp_path, monkeypatch, kind):
    """Stored 16-bit weights, 16-bit arithmetic and recomputed activations, on the processor."""
    import torch

    from whyso.finetuning import training

    model, tokenizer = loaded(tiny)
    for part in model.to(torch.bfloat16), tokenizer:
        part.save_pretrained(tmp_path / "base")
    options = [*kind, "--epochs", 3, "--learning-rate", 0.003]
    exact = train(tmp_path / "base", tmp_path / "exact", *options)
    plain, recomputing = training.TrainingArguments, {"activation_checkpointing": True}
    monkeypatch.setattr(training, "TrainingArguments", lambda **rest: plain(**rest | recomputing))
    mixed = train(tmp_path / "base", tmp_path / "mixed", *options, "--precision", "bfloat16")
    fall = exact["loss_before"] - exact["loss_after"]
    assert mixed["losses"] != exact["losses"]
    assert mixed["loss_before"] - loss_of(tmp_path / "mixed") == pytest.approx(fall, rel=0.1)
    assert loaded(tmp_path / "mixed")[0].dtype == torch.float32


def test_float16_steps_that_overflow_are_rare_and_counted(tiny, tmp_path, monkeypatch):
    """A GPU's loss scaler, on the processor. The embeddings' gradient is made to peak, and held in float16."""
    import torch

    from whyso.finetuning import training

    class Scaling(training.Trainer):
        def __init__(self, model, *arguments, **rest):
            super().__init__(model, *arguments, **rest)
            self.accelerator.scaler = scaler = torch.amp.GradScaler("cpu")
            self.accelerator.unscale_gradients = lambda: scaler.unscale_(self.optimizer.optimizer)
            model.get_input_embeddings().weight.register_hook(
                lambda gradient: (gradient / gradient.abs().max() * peak * scaler.get_scale()).half().float()
            )

    monkeypatch.setattr(training, "Trainer", Scaling)
    peak = 3  # As in SmolLM2-135M.
    usual = train(tiny, tmp_path / "usual")
    assert usual["overflowed_steps"] == 0 and usual["loss_after"] < usual["loss_before"]

    peak = 200
    steep = train(tiny, tmp_path / "steep", "--epochs", 4)
    assert steep["overflowed_steps"] == 2 and steep["loss_after"] < steep["loss_before"]
    with pytest.raises(WhysoError, match="overflowed at every step"):
        train(tiny, tmp_path / "none", "--epochs", 2)
    assert not (tmp_path / "none/config.json").exists()


@pytest.fixture
def gpu():
    import torch

    if not torch.cuda.is_available():
        pytest.skip("It needs a GPU.")
    yield torch.cuda
    torch.cuda.set_per_process_memory_fraction(1.0)


@pytest.mark.parametrize("precision", ["auto", "float16", "float32"])
@pytest.mark.parametrize("kind", [[], ["--lora"]], ids=["full", "lora"])
def test_on_a_gpu_it_learns_as_on_the_processor(gpu, tiny, tmp_path, kind, precision):
    options = [*kind, "--epochs", 5, "--learning-rate", 0.003]
    exact = train(tiny, tmp_path / "cpu", *options)
    found = train(tiny, tmp_path / "gpu", *options, "--device", "auto", "--precision", precision)
    assert (found["device"], found["precision"]) == ("cuda", precision.replace("auto", "bfloat16"))
    fall = exact["loss_before"] - exact["loss_after"]
    assert found["loss_before"] - loss_of(tmp_path / "gpu") == pytest.approx(fall, rel=0.15)


@pytest.mark.parametrize("precision", ["bfloat16", "float16"])
def test_on_a_gpu_a_stopped_run_goes_on(gpu, tiny, tmp_path, monkeypatch, precision):
    from whyso.finetuning.folder import Folder

    options = ["--device", "cuda", "--precision", precision, "--epochs", 5, "--checkpoint-seconds", 0]
    expected, keep = train(tiny, tmp_path / "whole", *options), Folder.keep_checkpoint
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Folder, "keep_checkpoint", lambda self, path, step: (keep(self, path, step), 1 / (step - 2)))
        train(tiny, tmp_path / "cut", *options)
    resumed = train(tiny, tmp_path / "cut", *options)
    assert resumed["resumed_from_step"] == 2 and resumed["losses"] == pytest.approx(expected["losses"], rel=1e-3)


def test_on_a_gpu_too_little_memory_is_explained(gpu, tiny, tmp_path):
    gc.collect()
    gpu.empty_cache()
    gpu.set_per_process_memory_fraction(1e-6)
    with pytest.raises(WhysoError, match="ran out of memory"):
        train(tiny, tmp_path, "--device", "cuda")
