"""Writes what PyTorch and transformers compute for a T5 checkpoint: MODEL PAIRS.json OUT.safetensors."""

import json
import sys

import torch
from safetensors.torch import save_file
from transformers import AutoTokenizer, T5ForConditionalGeneration

# On a busy machine, threads that wait for each other make decoding many times slower.
torch.set_num_threads(1)

name, pairs_path, out = sys.argv[1:]
with open(pairs_path, encoding="utf8") as file:
    pairs = json.load(file)
tokenizer = AutoTokenizer.from_pretrained(name)
model = T5ForConditionalGeneration.from_pretrained(name, dtype=torch.float32).eval()

sources = tokenizer([pair["source"] for pair in pairs], padding=True, return_tensors="pt")
targets = tokenizer([pair["target"] for pair in pairs], padding=True, return_tensors="pt")
real = targets.attention_mask.bool()
result = model(**sources, labels=targets.input_ids.masked_fill(~real, -100))
result.loss.backward()
tensors = {key: weight.grad.clone() for key, weight in model.named_parameters()}
tensors["logits"] = result.logits[real].detach()

not_text = [i for i in [*tokenizer.all_special_ids, *range(32000, model.config.vocab_size)] if i != 1]


def generate(ids, beams):
    outputs = model.generate(
        torch.tensor([ids]),
        num_beams=beams,
        num_return_sequences=beams,
        max_new_tokens=min(2 * len(ids) + 16, 256),
        suppress_tokens=not_text,
    )
    rows = outputs[:, 1:].tolist()
    return [row[: row.index(1) + 1] if 1 in row else row for row in rows]


ids = [tokenizer(pair["source"]).input_ids for pair in pairs]
decoded = {"ids": ids, "greedy": [generate(row, 1) for row in ids], "beam": [generate(row, 4) for row in ids[:6]]}
save_file(tensors, out, {"decoded": json.dumps(decoded)})
