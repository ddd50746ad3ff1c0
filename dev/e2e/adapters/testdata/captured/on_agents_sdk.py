from agents import (
    Agent,
    GuardrailFunctionOutput,
    RunContextWrapper,
    Runner,
    TResponseInputItem,
    function_tool,
    input_guardrail,
    set_tracing_disabled,
)
from desk import chat, count_stock, lookup_order

set_tracing_disabled(True)
history: list[TResponseInputItem] = []


@input_guardrail
async def on_topic(
    context: RunContextWrapper[None], agent: Agent, said: "str | list[TResponseInputItem]"
) -> GuardrailFunctionOutput:
    checked = await Runner.run(Agent(name="Check", instructions="You look for homework."), said)
    return GuardrailFunctionOutput(output_info=None, tripwire_triggered=checked.final_output == "homework")


stock = Agent(name="Stock", instructions="You know the stock.", tools=[function_tool(count_stock)])
orders = Agent(
    name="orders",
    instructions="You look after orders.",
    tools=[function_tool(lookup_order), stock.as_tool("ask_stock", "Asks about stock.")],
)
triage = Agent(name="Triage", instructions="You pass people on.", handoffs=[orders], input_guardrails=[on_topic])


async def reply(message: str) -> None:
    result = await Runner.run(triage, [*history, {"role": "user", "content": message}])
    history[:] = result.to_input_list()


chat(reply)
