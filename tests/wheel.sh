#!/usr/bin/env bash
# Builds a wheel, installs it in a new environment, and runs every stage far from the checkout.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
uv=${UV:-uv}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# From a copy, so that leftovers of an earlier build cannot supply a file that the package lacks.
mkdir "$work/source"
cp -r "$checkout"/{exposure,conf,pyproject.toml,README.md} "$work/source"
cd "$work"
"$uv" build --quiet --wheel --out-dir dist source
rm -rf source
"$uv" venv --quiet --python "$(dirname "$uv")/python" env
"$uv" pip install --quiet --python env/bin/python --constraints "$checkout/requirements.lock" dist/*.whl

corpus=$(env/bin/python -c 'from exposure.demo.sample import write_corpus; print(write_corpus())')
env/bin/exposure run "corpus.path=$corpus" store=study model=transformers 'verify.verifiers=[cues,nli]'
env/bin/python - <<'PYTHON'
import json

overall = json.load(open("study/report/summary.json"))["models"][0]["overall"]
assert overall["n"] >= 40 and overall["correct"] >= 10, overall
assert "Recall by exposure" in open("study/report/index.html").read()
PYTHON
