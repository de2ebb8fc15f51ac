#!/usr/bin/env bash
# Installs in .peers/ what the system tests and benchmarks compare against: Python packages, and a software Vulkan driver
# that stands in for a GPU. Needs Debian and micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

create() { micromamba create --yes --quiet --channel conda-forge --prefix "$PWD/$1" "${@:2}"; }

# Debian's Chromium drives the pages, and its Redis holds the queue.
if ! command -v chromium >/dev/null || ! command -v redis-server >/dev/null; then
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium redis-server fonts-liberation
fi

# ONNX Runtime's Python package, which the speed benchmark needs, has no build for 3.15 yet.
[ -x .peers/bin/python ] || create .peers "python=$(cat .python-version)" pip
[ -d .peers/vulkan/lib ] || create .peers/vulkan mesa-lavapipe libvulkan-loader

# Python's hub client overflows on an inherited timeout of more than 24 days, so every peer starts with this one.
site=$(.peers/bin/python -c 'import site; print(site.getsitepackages()[0])')
echo 'import os; os.environ["HF_HUB_ETAG_TIMEOUT"] = "600"' > "$site/sitecustomize.py"

# conda-forge's PyTorch is far smaller, but its build for this Python is six releases behind.
packages='torch==2.16.0 transformers==5.27.1 peft==0.22.0 ctranslate2==4.9.6 sentencepiece nltk==3.10.4 sacrebleu==2.6.0 rouge-score==0.1.2 scipy scikit-learn==1.10.0 pyyaml==6.0.5'
[ "$(cat .peers/packages 2>/dev/null)" = "$packages" ] && exit
.peers/bin/python -m pip install --quiet --root-user-action ignore $packages
echo "$packages" > .peers/packages
