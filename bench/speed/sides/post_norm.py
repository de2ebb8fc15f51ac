"""The `post-norm` style of src/networks/transformer.ts in plain PyTorch, on the same weights."""

import torch
import torch.nn.functional as F

IGNORED = -100


class PostNorm(torch.nn.Module):
    def __init__(self, config, weights, dropout):
        super().__init__()
        self.network, self.start, self.dropout = config["network"], config["startToken"], dropout
        self.weights = {}
        for name, value in weights.items():
            is_matrix = value.ndim == 2 and not name.endswith(("embedding", "positions"))
            self.weights[name] = torch.nn.Parameter(value.T.contiguous() if is_matrix else value.clone())
        self.registered = torch.nn.ParameterList(self.weights.values())

    def forward(self, ids, real, labels):
        mask = real[:, None, None, :]
        memory = self.embed("encoder", ids)
        for layer in range(self.network["encoderLayers"]):
            memory = self.attend(f"encoder.{layer}.self", memory, memory, attn_mask=mask)
            memory = self.feed_forward(f"encoder.{layer}.feed", memory)
        x = self.embed("decoder", F.pad(labels[:, :-1].clamp(min=0), (1, 0), value=self.start))
        for layer in range(self.network["decoderLayers"]):
            x = self.attend(f"decoder.{layer}.self", x, x, is_causal=True)
            x = self.attend(f"decoder.{layer}.cross", x, memory, attn_mask=mask)
            x = self.feed_forward(f"decoder.{layer}.feed", x)
        scored = labels != IGNORED
        return F.cross_entropy(self.linear("output", x[scored]), labels[scored])

    def embed(self, stack, ids):
        tokens = F.embedding(ids, self.weights[f"{stack}.embedding"]) * self.network["width"] ** 0.5
        return self.drop(tokens + self.weights[f"{stack}.positions"][: ids.shape[1]])

    def attend(self, name, x, memory, **masking):
        def heads(part, source):
            return self.linear(f"{name}.{part}", source).unflatten(-1, (self.network["heads"], -1)).transpose(1, 2)

        mixed = F.scaled_dot_product_attention(
            heads("query", x),
            heads("key", memory),
            heads("value", memory),
            dropout_p=self.dropout if self.training else 0,
            **masking,
        )
        return self.close(name, x, mixed.transpose(1, 2).flatten(2))

    def feed_forward(self, name, x):
        return self.close(name, x, self.drop(F.relu(self.linear(f"{name}.in", x))))

    def close(self, name, x, branch):
        gain, bias = self.weights[f"{name}.norm.gain"], self.weights[f"{name}.norm.bias"]
        x = x + self.drop(self.linear(f"{name}.out", branch))
        return F.layer_norm(x, gain.shape, gain, bias, self.network["epsilon"])

    def linear(self, name, x):
        return F.linear(x, self.weights[name], self.weights[f"{name}.bias"])

    def drop(self, x):
        return F.dropout(x, self.dropout, self.training)
