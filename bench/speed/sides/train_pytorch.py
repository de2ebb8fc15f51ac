import json
from pathlib import Path

import torch
from job import seconds_of, serve
from post_norm import IGNORED, PostNorm
from safetensors.torch import load_file


def with_adapters(model, rank, file):
    from peft import LoraConfig, get_peft_model

    first = load_file(file)
    modules = sorted({name.split(".lora_")[0] for name in first})
    adapted = get_peft_model(model, LoraConfig(r=rank, lora_alpha=rank, target_modules=modules))
    for name, value in first.items():
        model.get_parameter(name).data.copy_(value.T)
    return adapted


def load(job):
    """The model, and its mean loss per token as a function of a batch's tensors."""
    folder, options = Path(job["model"]), job["options"]
    if options.get("width"):
        config = json.loads((folder / "config.json").read_text())
        model = PostNorm(config, load_file(folder / "model.safetensors"), options["dropout"])
        return model, model

    # Imported only here, so that it does not count towards the plain network's memory.
    from transformers import AutoModelForSeq2SeqLM

    model = AutoModelForSeq2SeqLM.from_pretrained(folder, dropout_rate=options["dropout"])
    if options["adapters"]:
        model = with_adapters(model, options["adapters"], job["adapterFile"])
    return model, lambda ids, real, labels: model(ids, attention_mask=real, labels=labels, use_cache=False).loss


def tensors(batch):
    def padded(side):
        width = max(len(pair[side]) for pair in batch)
        return torch.tensor([pair[side] + [IGNORED] * (width - len(pair[side])) for pair in batch])

    source = padded("source")
    return source.clamp(min=0), source != IGNORED, padded("target")


def measure(job, setting):
    options = job["options"]
    torch.set_num_threads(job["threads"])
    torch.manual_seed(options["seed"])
    model, loss_of = load(job)
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(trained, weight_decay=options["weightDecay"], fused=True)

    def step(batch, rate):
        optimiser.param_groups[0]["lr"] = rate
        with torch.autocast("cpu", torch.bfloat16, enabled=setting["precision"] == "bf16"):
            loss = loss_of(*tensors(batch))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, options["clip"], foreach=True)
        optimiser.step()
        optimiser.zero_grad()

    @torch.no_grad()
    def validate():
        model.eval()
        counts = [sum(len(pair["target"]) for pair in batch) for batch in job["valid"]]
        return sum(loss_of(*tensors(batch)).item() * count / sum(counts) for batch, count in zip(job["valid"], counts))

    before = validate()
    model.train()
    seconds = [seconds_of(lambda: step(**given)) for given in job["steps"]]
    return {"seconds": seconds, "losses": [before, validate()]}


serve(measure)
