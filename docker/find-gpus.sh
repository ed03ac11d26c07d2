#!/usr/bin/env bash
# Tells Spark which GPUs an executor has.
set -euo pipefail
# The driver prints its warnings among the rows.
indexes=$(nvidia-smi --query-gpu=index --format=csv,noheader | sed -n 's/^[0-9][0-9]*$/"&"/p' | paste -sd,)
echo "{\"name\": \"gpu\", \"addresses\": [$indexes]}"
