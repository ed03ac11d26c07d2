#!/usr/bin/env bash
# Installs Exposure from a checkout into the environment of the `python3` on PATH.
# usage: [EXTRAS=s3,sparknlp] install.sh CHECKOUT [further options of `uv pip install`]
set -euo pipefail
checkout=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# From a copy, so that leftovers of an earlier build cannot supply a file that the package lacks.
cp -r "$checkout"/{exposure,conf,pyproject.toml,README.md,LICENSE} "$work"
"${UV:-uv}" pip install --quiet --python "$(command -v python3)" "$@" "${work}[${EXTRAS:-s3,sparknlp}]"
