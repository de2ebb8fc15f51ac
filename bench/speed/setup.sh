#!/usr/bin/env bash
# Puts in .peers/speed/ what the speed benchmark runs: transformers.js, a T5-small paraphraser in each side's format,
# and sides/. Its arguments are the file of pairs and the tasks.
set -euo pipefail
cd "$(dirname "$0")/../.."
export ORT_DISABLE_TELEMETRY=1
store=.peers/speed

# Runs a command, with a folder as its last argument, unless that folder is there. A failed attempt leaves none.
once() {
  local folder=$store/$1
  shift
  [ -d "$folder" ] && return
  echo "Making $folder" >&2
  rm -rf "$folder.partial"
  "$@" "$folder.partial"
  mv "$folder.partial" "$folder"
}

download() {
  .peers/bin/hf download --quiet "$1" \
    config.json generation_config.json model.safetensors tokenizer.json tokenizer_config.json --local-dir "$2"
}

# The exporter needs an older transformers, so it gets an environment of its own, which shares PyTorch.
export_onnx() {
  .peers/bin/python -m venv --system-site-packages --without-pip $store/exporter
  $store/exporter/bin/python -m pip install --quiet --no-compile --no-warn-conflicts optimum-onnx==0.1.0 onnxruntime==1.32.0
  $store/exporter/bin/python -W ignore bench/speed/export_onnx.py $store/t5-paraphraser "$1"
}

scripts/setup-peers.sh
mkdir -p $store
rm -rf $store/build
node_modules/.bin/tsc -p bench/speed/sides
[[ " ${*:2} " == *" pipeline "* ]] && once flan-t5-base download google/flan-t5-base
# The other tasks run T5-small, which takes minutes to prepare.
[[ "${*:2}" =~ ^((pipeline|memory) ?)+$ ]] && exit 0

once t5-small download google-t5/t5-small
once t5-paraphraser node_modules/.bin/tsx bench/speed/fine-tune.ts "$1"
once t5-ctranslate2 .peers/bin/ct2-transformers-converter --model $store/t5-paraphraser --quantization int8 \
  --copy_files tokenizer.json --output_dir
once t5-onnx export_onnx
# Its only install script that matters downloads CUDA libraries.
once transformers-js npm install --ignore-scripts --no-audit --no-fund @huggingface/transformers@4.4.0 --prefix

# This follows our own code, so it is made afresh.
rm -rf $store/t5-otherwords
node dist/cli/main.js quantise $store/t5-paraphraser --out $store/t5-otherwords
