import posthog
from common import SYSTEM, question, trace_openai
from haystack import Pipeline
from haystack.components.generators.chat import OpenAIChatGenerator
from haystack.dataclasses import ChatMessage

trace_openai()
pipeline = Pipeline()
pipeline.add_component("model", OpenAIChatGenerator(model="gpt-4o"))


def run_turn(turn):
    messages = [ChatMessage.from_system(SYSTEM), ChatMessage.from_user(question(turn))]
    answer = pipeline.run({"model": {"messages": messages}})["model"]["replies"][0].text
    if posthog.default_client:
        posthog.flush()
    return answer
