"""Usage: user_files_reference.py PATH. Prints a file's examples and all the rest of it, as Python's readers see them."""
import csv, gzip, json, re, sys
from pathlib import Path

import yaml

path = Path(sys.argv[1])
examples = []


def add(text, intent, annotations, others=None):
    examples.append({"text": text, "intent": intent, "annotations": sorted(annotations), "others": others})


if path.is_dir():
    rest = {}
    for file in sorted(path.iterdir()):
        if "_usersays_" not in file.name:
            rest[file.name] = file.read_text()
            continue
        for phrase in json.loads(file.read_text()):
            parts = [json.dumps({**part, "text": part["text"].strip()}) for part in phrase["data"] if "meta" in part]
            add("".join(part["text"] for part in phrase["data"]), file.name, parts)
elif path.suffix == ".yml":
    rest = yaml.safe_load(path.read_text())
    entity = re.compile(r"\[([^\]]+)\](?:\([^)]+\)|\{[^}]+\})")
    for item in rest["nlu"]:
        for line in item.pop("examples").splitlines() if "intent" in item else []:
            assert line.startswith("- "), line
            add(entity.sub(r"\1", line[2:]), item["intent"], [found[0] for found in entity.finditer(line)])
elif path.suffix == ".json":
    rest = json.loads(path.read_text())
    for intent in rest["interactionModel"]["languageModel"]["intents"]:
        for sample in intent.pop("samples"):
            assert re.fullmatch(r"((\{\w+\}|[A-Za-z.'_-]+)( |$))+", sample), sample
            add(sample, intent["name"], re.findall(r"\{\w+\}", sample))
elif path.suffix == ".csv":
    rest = None
    for row in csv.DictReader(path.open(newline=""), strict=True):
        row.pop("generated_by", None)
        add(row.pop("question"), None, [], row)
else:
    rest = None
    for row in map(json.loads, gzip.open(path, "rt")):
        for slot in row["slots"]:
            assert row["text"][slot["start"] : slot["end"]] == slot["value"], row
        add(row["text"], row["intent"], [f"{slot['slot']}: {slot['value']}" for slot in row["slots"]])

json.dump({"examples": examples, "rest": rest}, sys.stdout)
