"""The script that one would write in place of `otherwords TEXT`: MODEL TEXT. It prints five samples."""

import sys

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

name, text = sys.argv[1:]
tokenizer = AutoTokenizer.from_pretrained(name)
model = AutoModelForSeq2SeqLM.from_pretrained(name)
inputs = tokenizer(text, return_tensors="pt")
outputs = model.generate(**inputs, do_sample=True, top_k=10, num_return_sequences=5, max_new_tokens=64)
print(*tokenizer.batch_decode(outputs, skip_special_tokens=True), sep="\n")
