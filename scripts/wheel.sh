#!/bin/sh
# Builds the wheel of the Python seam and adapters, in the folder given or else in dist/.
set -eu
root=$(dirname "$0")/..
PYTHONDONTWRITEBYTECODE=1 python3 -m pip wheel --quiet --no-deps --wheel-dir "${1:-$root/dist}" "$root/replay/seam/python/"
