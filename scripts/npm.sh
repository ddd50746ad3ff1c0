#!/bin/sh
# Packs the npm package into the folder given. It needs no Node: nothing is compiled.
set -eu
out=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."
version=$(sed -n 's/^  "version": "\(.*\)",$/\1/p' package.json)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

mkdir -p "$stage/package/replay/seam/node"
cp package.json LICENSE NOTICE README.md "$stage/package"
cp -R replay/seam/node/*.mjs replay/seam/node/types "$stage/package/replay/seam/node"
COPYFILE_DISABLE=1 tar -C "$stage" -czf "$out/benchcol-$version.tgz" package
