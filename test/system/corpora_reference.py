"""Prints the rows of a publisher's file as JSON, knowing its format beforehand. Arguments: the format and the file."""

import csv
import json
import sys
from collections import defaultdict

kind, path = sys.argv[1:]
file = open(path, encoding="utf-8-sig", newline="")


def pairs(rows, source, target, label, positive):
    return [
        {"source": row[source].strip(), "target": row[target].strip(), "label": int(row[label] == positive)}
        for row in rows
        if row[label] != "-" and row[source] and row[target]
    ]


def unquoted():
    return csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)


if kind in ("quora", "kaggle"):
    rows = pairs(csv.DictReader(file, delimiter="\t" if kind == "quora" else ","), "question1", "question2", "is_duplicate", "1")
elif kind == "msrp":
    rows = pairs(unquoted(), "#1 String", "#2 String", "Quality", "1")
elif kind.startswith("snli"):
    rows = pairs(unquoted() if kind == "snli-text" else map(json.loads, file), "sentence1", "sentence2", "gold_label", "entailment")
elif kind == "coco":
    captions = defaultdict(list)
    for annotation in json.load(file)["annotations"]:
        captions[annotation["image_id"]].append(annotation["caption"].strip())
    rows = [{"sentences": sentences} for sentences in captions.values()]
else:
    sides = ([line.split("\t")[2].strip() for line in side] for side in (file, open(path.replace("normal.", "simple."), encoding="utf-8")))
    rows = [{"source": source, "target": target} for source, target in zip(*sides) if source != target]
json.dump(rows, sys.stdout)
