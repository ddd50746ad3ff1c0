import os

from common import SINK, ask, question, trace_openai

os.environ.update(MLFLOW_TRACKING_URI=SINK, MLFLOW_EXPERIMENT_ID="1", MLFLOW_ENABLE_OTLP_EXPORTER="false")
import mlflow

trace_openai()
mlflow.openai.autolog()


def run_turn(turn):
    with mlflow.start_span("turn") as span:
        span.set_inputs(question(turn))
        answer = mlflow.trace(ask)(question(turn))
    mlflow.flush_trace_async_logging()
    return answer
