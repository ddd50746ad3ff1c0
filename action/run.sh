#!/usr/bin/env bash
# The shell steps of action.yml. Inputs arrive as variables, never as code.
set -euo pipefail
home=$RUNNER_TEMP/benchcol

digest() { git hash-object --stdin | cut -c1-16; }

# Names the caches and the artifact.
identify() {
  local part=result
  [[ $SHARD != */* ]] || part=shard-${SHARD//[^0-9]/-}
  echo "source=$(cd "$GITHUB_ACTION_PATH" && find . -type f -not -path './.git/*' | LC_ALL=C sort | git hash-object --stdin-paths | digest)"
  echo "version=$(digest <"$ROOT/otis-benchmark.lock.json")"
  echo "part=$part"
}

# The binary is built from the action's own source, so one pin covers both.
install() {
  [ -x "$home/bin/benchcol" ] ||
    GOTOOLCHAIN=auto GOWORK=off go build -C "$GITHUB_ACTION_PATH" -o "$home/bin/benchcol" ./cmd/benchcol
  echo "$home/bin" >>"$GITHUB_PATH"
}

gate() {
  local command=(ci) further summary code=0
  case $SHARD in
    "") ;;
    merge) command+=(merge "$home/shards") ;;
    *) command+=(--shard "$SHARD") ;;
  esac
  [ -z "${MAX_CASE_RUNS:-}" ] || command+=(--max-case-runs "$MAX_CASE_RUNS")
  read -r -a further <<<"${ARGS//$'\n'/ }"
  summary=$(benchcol "${command[@]}" --json --root "$ROOT" --out "$home/out" \
    --baseline "$home/state/baseline.json" ${further[@]+"${further[@]}"}) || code=$?
  local status=error
  [[ ! $summary =~ ^\{\"status\":\"([a-z]+)\" ]] || status=${BASH_REMATCH[1]}
  echo "status=$status" >>"$GITHUB_OUTPUT"
  [ ! -d "$home/state" ] || echo "state=true" >>"$GITHUB_OUTPUT"
  return "$code"
}

case $1 in
  identify) identify >>"$GITHUB_OUTPUT" ;;
  install) install ;;
  gate) gate ;;
esac
