"""Prints the CPU seconds that the Python packages take over the job in metrics.ts."""

import gzip
import json
import sys
import time

from nltk.translate.bleu_score import corpus_bleu
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU
from tokenizers import Tokenizer

data, protocol, tokenizer_file = sys.argv[1:]
rows = [json.loads(line) for line in gzip.open(data)]
sources, references = ([row[name] for row in rows] for name in ("source", "target"))
outputs = sources
tokenizer = Tokenizer.from_file(tokenizer_file)
scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=protocol == "yu")

start = time.process_time()
if protocol == "yu":
    outputs, sources, references = (
        [encoding.tokens for encoding in tokenizer.encode_batch(texts, add_special_tokens=False)]
        for texts in (outputs, sources, references)
    )
    corpus_bleu([[tokens] for tokens in references], outputs, [(1,), (0.5, 0.5), (0.33, 0.33, 0.34), (0.25,) * 4])
    corpus_bleu([[tokens] for tokens in sources], outputs)
    outputs, references = ([" ".join(tokens).replace(" ##", "") for tokens in texts] for texts in (outputs, references))
else:
    # One call gives the precisions of all four orders.
    BLEU().corpus_score(outputs, [references])
    BLEU().corpus_score(outputs, [sources])
for output, reference in zip(outputs, references):
    scorer.score(reference, output)
print(time.process_time() - start)
