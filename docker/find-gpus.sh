#!/usr/bin/env bash
# Tells Spark which GPUs an executor has.
set -euo pipefail
indexes=$(nvidia-smi --query-gpu=index --format=csv,noheader | sed 's/.*/"&"/' | paste -sd,)
echo "{\"name\": \"gpu\", \"addresses\": [$indexes]}"
