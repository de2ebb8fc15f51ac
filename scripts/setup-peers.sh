#!/usr/bin/env bash
# Installs the Python packages that the system tests and benchmarks compare against, in .peers/. Needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

packages='transformers==5.27.1 peft==0.22.0 ctranslate2==4.9.5 sentencepiece nltk==3.10.4 sacrebleu==2.6.0 rouge-score==0.1.2 scipy'
[ "$(cat .peers/packages 2>/dev/null)" = "$packages" ] && exit

# conda-forge's PyTorch is far smaller than PyPI's, which brings CUDA along.
[ -x .peers/bin/python ] || micromamba create --yes --quiet --prefix "$PWD/.peers" --channel conda-forge python=3.12 pytorch-cpu=2.13 pip
.peers/bin/python -m pip install --quiet --root-user-action ignore $packages
echo "$packages" > .peers/packages
