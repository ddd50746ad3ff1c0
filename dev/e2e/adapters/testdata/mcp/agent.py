import asyncio
import os
import sys

import agents
from agents.mcp import MCPServerStdio
from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

if __name__ == "__main__":
    provider = TracerProvider()
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)
agents.set_trace_processors([])
OpenAIAgentsInstrumentor().instrument()
tracer = trace.get_tracer("shop")


class Shop(MCPServerStdio):
    async def call_tool(self, tool_name, *args, **options):
        result = await super().call_tool(tool_name, *args, **options)
        with open("../results", "a") as log:
            print(tool_name, result.model_dump_json(include={"content", "structured_content", "is_error"}), file=log)
        return result


async def read_resource(session, uri):
    attributes = {"mcp.method.name": "resources/read", "mcp.resource.uri": uri}
    with tracer.start_as_current_span("resources/read", attributes=attributes) as span:
        result = await session.read_resource(uri)
        span.set_attribute("gen_ai.tool.call.result", result.model_dump_json())
        return result


async def answer(shop, question, read):
    with tracer.start_as_current_span("turn"):
        terms = await read(shop.session, "shop://terms")
        agent = agents.Agent(name="Shop", model="gpt-4.1-mini", instructions=terms.contents[0].text, mcp_servers=[shop])
        return (await agents.Runner.run(agent, question)).final_output


def connect():
    command = {"command": "benchcol", "args": ["mcp", "--", sys.executable, "server.py"]}
    return Shop({**command, "env": {"REAL_CALLS": os.environ["REAL_CALLS"]}}, client_session_timeout_seconds=120)


async def run_turn(turn):
    async with connect() as shop:
        return await answer(shop, "Try every tool.", read_resource)


async def main():
    async with connect() as shop:
        await answer(shop, "Try every tool.", read_resource)
        await answer(shop, "Hello.", lambda session, uri: session.read_resource(uri))


if __name__ == "__main__":
    asyncio.run(main())
