"""Usage: classify.py HELD_OUT TRAINING... Prints each classifier's accuracy after each training file, as a JSON list."""
import gzip, json, sys

import numpy as np
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC
from transformers import AutoModel, AutoTokenizer

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER).eval()
vectors = {}


def read(path):
    rows = [json.loads(line) for line in (gzip.open if path.endswith(".gz") else open)(path, "rb")]
    return [row["text"] for row in rows], [row["intent"] for row in rows]


@torch.inference_mode()
def embed(texts):
    new = sorted(set(texts) - vectors.keys(), key=lambda text: (len(text), text))
    for start in range(0, len(new), 64):
        batch = new[start : start + 64]
        tokens = tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
        sums = (encoder(**tokens).last_hidden_state * tokens["attention_mask"][..., None]).sum(1)
        vectors.update(zip(batch, torch.nn.functional.normalize(sums).numpy()))
    return np.stack([vectors[text] for text in texts])


classifiers = {
    "tfidf-svm": make_pipeline(
        make_union(
            TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
        ),
        LinearSVC(random_state=0),
    ),
    "minilm-logistic": make_pipeline(FunctionTransformer(embed), LogisticRegression(alpha=0.1, max_iter=1000)),
}
held_out, *training = map(read, sys.argv[1:])
print(json.dumps([{name: 100 * c.fit(*rows).score(*held_out) for name, c in classifiers.items()} for rows in training]))
