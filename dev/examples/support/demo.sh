#!/bin/sh
# Records the example's conversations, pins them and passes; then changes the
# agent's prompt twice, and shows the gate catching each. BENCHCOL names the binary.
# Given a new folder, it works there and leaves its runs for the viewer.
set -eu

binary=${BENCHCOL:-benchcol}
case $binary in */*) binary=$(cd "$(dirname "$binary")" && pwd)/$(basename "$binary") ;; esac
checkout=$(cd "$(dirname "$0")/../../.." && pwd)
kept=${1:-}
if [ -n "$kept" ]; then
  mkdir "$kept"
  scratch=$(cd "$kept" && pwd)
else
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
fi
trap 'exit 130' INT TERM

# The stand-in model keeps the demo free and repeatable, and nothing of the
# caller's is read or written.
unset OPENAI_API_KEY OTEL_EXPORTER_OTLP_ENDPOINT BENCHCOL_STORE OTIS_APP_URL

mkdir -p "$scratch/examples/support"
cd "$checkout/dev"
cp go.mod go.sum "$scratch"
go mod edit -replace "github.com/benchcol/benchcol=$checkout" "$scratch/go.mod"
cp -R examples/internal "$scratch/examples"
cd examples/support
cp ./*.go prompt.txt conversations.jsonl otis-benchmark.json "$scratch/examples/support"
cd "$scratch/examples/support"

step() { printf '\n== %s\n' "$1"; }
fail() { printf 'demo: %s\n' "$1" >&2; exit 1; }
benchcol() { printf '$ benchcol %s\n' "$*"; command "$binary" "$@"; }
ask() { printf '$ go run . "%s"\n' "$1"; go run . "$1"; }
catches() {
  status=0
  benchcol run --baseline "$baseline" >run.txt || status=$?
  cat run.txt
  [ "$status" -eq 1 ] || fail "the changed agent's run exited $status, not 1"
}

step 'The agent in production: its tools are real'
ask 'The teapot in A-1002 arrived broken. Please refund it.'

step 'Record conversations, and pin them as cases'
benchcol record --synthetic --workflow support conversations.jsonl
benchcol pin

step 'The unchanged agent passes, and no real tool runs'
benchcol run >run.txt || fail "the unchanged agent did not pass: $(cat run.txt)"
cat run.txt
baseline=$(grep -o 'run_[0-9A-Za-z_]*' run.txt | head -n 1)

step 'A new line in the prompt makes the agent state the wrong amount'
cp prompt.txt original.txt
echo 'Quote figures exactly as the tools give them.' >>prompt.txt
ask 'The teapot in A-1002 arrived broken. Please refund it.'

step 'Every call is as it was, and the gate catches the answer'
catches

step 'A one-character slip in the prompt lowers the refund limit'
sed 's/up to [$]200/up to $20/' original.txt >prompt.txt
diff original.txt prompt.txt && fail 'the edit changed nothing'
ask 'The teapot in A-1002 arrived broken. Please refund it.'

step 'The gate catches that too'
catches

step 'What the failing case expected, and what the agent did'
failing=$(sed -n 's/.*--case \([^ ]*\).*/\1/p' run.txt | head -n 1)
[ -n "$failing" ] || fail 'the run named no failing case'
benchcol report latest --case "$failing"

step 'Both regressions caught'
[ -z "$kept" ] || printf 'To see it in a browser: %s view --root %s/examples/support\n' "${BENCHCOL:-benchcol}" "$kept"
