#!/usr/bin/env bash
# Checks that a run uploads nothing to the vendors whose libraries are too large
# for CI. Needs uv, and about 3 GB. Arguments go to `go test`.
set -euo pipefail
cd "$(dirname "$0")/../../.."
source .ci/conda.sh

PATH=$(.ci/seams printenv PATH)
export BENCHCOL_TEST_VENDORS=$cache/vendors

# The libraries contradict each other's requirements, so they get several environments.
environment() {
  uv venv --quiet --allow-existing --python python3 "$BENCHCOL_TEST_VENDORS/$1"
  uv pip install --quiet --python "$BENCHCOL_TEST_VENDORS/$1" "${@:2}" \
    openai httpx opentelemetry-sdk opentelemetry-exporter-otlp-proto-http
}

openinference=openinference-instrumentation-openai==0.1.81
environment tracers $openinference arize-phoenix-otel==0.17.2 braintrust==0.58.0 langfuse==5.4.0 \
  openinference-instrumentation-langchain==0.1.90 \
  langchain-openai==1.8.11 langsmith==0.18.4 logfire==6.2.0 openai-agents==0.30.0 'pydantic-ai-slim[openai]==2.85.0'
environment traceloop traceloop-sdk==0.62.4 openai-agents==0.30.0
environment loggers $openinference ddtrace==4.16.1 litellm==1.105.7 mlflow-tracing==3.19.0 opik==2.2.122 weave==0.54.1
environment crewai $openinference crewai==1.15.44
# The exporters of AgentOps and Arize do not work with a later SDK.
environment frameworks $openinference agentops==0.4.21 agno==3.1.10 arize-otel==0.14.1 \
  haystack-ai==3.4.1 opentelemetry-sdk==1.40.0
environment adk google-adk==2.17.1 opentelemetry-exporter-gcp-trace==1.15.0

mkdir -p "$BENCHCOL_TEST_VENDORS/node"
cp dev/e2e/adapters/package.json "$BENCHCOL_TEST_VENDORS/node"
npm install --prefix "$BENCHCOL_TEST_VENDORS/node" --legacy-peer-deps --ignore-scripts --no-audit --no-fund --silent \
  @arizeai/phoenix-otel@2.1.0 @langfuse/client@6.1.0 @langfuse/otel@6.1.1 @traceloop/node-server-sdk@0.27.0 \
  braintrust@3.35.0 dd-trace@6.24.0 langfuse@3.39.2 openai@7.83.0 opik@2.0.40 weave@0.11.1

exec .ci/adapters go test -C dev -count 1 -timeout 30m ./e2e/adapters -run OtherVendors "$@"
