"""Our GRU network in PyTorch's own modules, one unpadded pair at a time: WEIGHTS PAIRS OUT."""

import json
import sys

import torch
from safetensors.torch import load_file, save_file
from torch.func import functional_call

weights = {name: tensor.requires_grad_() for name, tensor in load_file(sys.argv[1]).items()}
with open(sys.argv[2]) as file:
    pairs = json.load(file)
embedding, width = weights["embedding"], weights["decoder.query"].shape[0]


def linear(name, x):
    return x @ weights[name] + weights[f"{name}.bias"]


def gru(names, tokens, initial=None):
    parameters = {}
    for name, suffix in zip(names, ["", "_reverse"]):
        for ours, theirs in [("input", "ih"), ("state", "hh")]:
            parameters[f"weight_{theirs}_l0{suffix}"] = weights[f"{name}.{ours}"].T
            parameters[f"bias_{theirs}_l0{suffix}"] = weights[f"{name}.{ours}.bias"]
    module = torch.nn.GRU(embedding.shape[1], width, bidirectional=len(names) == 2)
    return functional_call(module, parameters, (embedding[tokens] * embedding.shape[1] ** 0.5, initial))


def logits_of(source, prefix):
    read, last = gru(["encoder.forward", "encoder.backward"], source)
    memory = linear("encoder.out", read)
    states, _ = gru(["decoder"], prefix, linear("decoder.start", last.reshape(1, -1)).tanh())
    context = torch.nn.functional.scaled_dot_product_attention(linear("decoder.query", states), memory, memory)
    return 4 * linear("decoder.out", torch.cat([states, context], 1)).tanh() @ embedding.T + weights["output.bias"]


logits = torch.cat([logits_of(pair["source"], [0, *pair["target"][:-1]]) for pair in pairs])
torch.nn.functional.cross_entropy(logits, torch.tensor([id for pair in pairs for id in pair["target"]])).backward()
gradients = {name: weight.grad.contiguous() for name, weight in weights.items()}
save_file({"logits": logits.detach(), **gradients}, sys.argv[3])
