import os

from common import SINK, ask, question, trace_openai

os.environ.update(MLFLOW_TRACKING_URI=SINK, MLFLOW_ENABLE_OTLP_EXPORTER="false")
import mlflow

trace_openai()
mlflow.tracing.set_destination(mlflow.entities.MlflowExperimentLocation("1"))
mlflow.openai.autolog()


def run_turn(turn):
    with mlflow.start_span("turn") as span:
        span.set_inputs(question(turn))
        mlflow.get_current_active_span().set_attribute("desk", "one")
        mlflow.update_current_trace(tags={"desk": "one"})
        answer = mlflow.trace(ask)(question(turn))
    mlflow.flush_trace_async_logging()
    return answer
