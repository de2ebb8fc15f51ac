"""Reads [premise, hypothesis] pairs as JSON, and prints for each whether entailment is bart-large-mnli's first choice."""

import json
import sys

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

name = "facebook/bart-large-mnli"
tokenizer = AutoTokenizer.from_pretrained(name)
# A CPU without bf16 emulates it, many times more slowly than it runs fp32.
dtype = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
model = AutoModelForSequenceClassification.from_pretrained(name, dtype=dtype).eval()

pairs = json.load(sys.stdin)
order = sorted(range(len(pairs)), key=lambda row: len("".join(pairs[row])))
verdicts = [False] * len(pairs)
for start in range(0, len(order), 32):
    rows = order[start : start + 32]
    premises, hypotheses = zip(*(pairs[row] for row in rows))
    with torch.inference_mode():
        logits = model(**tokenizer(list(premises), list(hypotheses), padding=True, return_tensors="pt")).logits
    for row, choice in zip(rows, logits.argmax(-1).tolist()):
        verdicts[row] = choice == model.config.label2id["entailment"]
json.dump(verdicts, sys.stdout)
