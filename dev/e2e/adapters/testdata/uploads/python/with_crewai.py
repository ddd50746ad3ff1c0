import os

from common import SINK, SYSTEM, question, trace_openai

os.environ.update(CREWAI_PLUS_URL=SINK, CREWAI_USER_PAT="none")
from crewai import Agent, Crew, Task

trace_openai()


def run_turn(turn):
    agent = Agent(role="Desk", goal="Answer", backstory=SYSTEM, llm="gpt-4o")
    task = Task(description=question(turn), expected_output="An answer", agent=agent)
    return Crew(agents=[agent], tasks=[task], tracing=True).kickoff().raw
