import os

from common import SINK, export_spans, messages, question
from langchain_core.tracers.langchain import wait_for_all_tracers
from langchain_openai import ChatOpenAI

os.environ.update(LANGSMITH_ENDPOINT=SINK, LANGSMITH_API_KEY="none")
export_spans()


def run_turn(turn):
    answer = ChatOpenAI(model="gpt-4o").invoke(messages(question(turn))).content
    wait_for_all_tracers()
    return answer
