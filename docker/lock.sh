#!/bin/sh
# Rewrites requirements.lock. Needs uv. JPype 1.5.2 is the last release that runs on Java 8.
set -eu
cd "$(dirname "$0")/.."
echo jpype1==1.5.2 | uv pip compile pyproject.toml - --extra cluster --generate-hashes --quiet \
    --python-version 3.11 --python-platform x86_64-manylinux_2_36 --no-header --no-annotate \
    --output-file docker/requirements.lock
