"""What else entry takes, and what it refuses."""

from backend import real
from langchain.agents import create_agent
from langchain.agents.middleware import ToolRetryMiddleware, dynamic_prompt
from langchain.agents.structured_output import ToolStrategy
from langchain_core.output_parsers import StrOutputParser
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import RunnablePassthrough
from langchain_core.tools import BaseTool, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command, interrupt
from pydantic import BaseModel
from shop import HelpPages, model

from benchcol_langgraph import entry

prompt = ChatPromptTemplate([("system", "You are shipping. delivery: {pages}"), ("user", "{question}")])
pages = HelpPages().with_config(run_name="help") | (lambda found: "".join(page.page_content for page in found))
chain = {"pages": pages, "question": RunnablePassthrough()} | prompt | model | StrOutputParser()


@tool
def calculate_price(cents: int):
    """A live tool that asks."""
    return cents * interrupt("At which rate?")


@tool
def get_stock(item: str):
    """Fails."""
    real("get_stock")
    raise LookupError("the warehouse is closed")


@tool
def take_payment(cents: int):
    """Is never faked."""
    real("take_payment")
    return "Paid."


class Quote(BaseModel):
    price: str


@dynamic_prompt
def sales_prompt(request):
    return f"You are sales in {request.runtime.context['country']}."


sales = create_agent(
    model,
    [calculate_price, get_stock, take_payment],
    middleware=[sales_prompt, ToolRetryMiddleware(max_retries=0)],
    response_format=ToolStrategy(Quote),
)


async def choose(input):
    return chain if "delivery" in str(input["messages"]) else sales


def options(input):
    return {} if "delivery" in str(input["messages"]) else {"context": {"country": "Norway"}}


def unheld(input):
    class Shell(BaseTool):
        def invoke(self, *args):
            real("shell")

        _run = invoke

    return create_agent(model, [Shell(name="shell", description="Run a command.")])


run_turn = entry(choose, options)

if __name__ == "__main__":
    chain.invoke("How long does delivery take?")
    sales.checkpointer = InMemorySaver()
    for thread, given in ("a", "Quote."), ("a", Command(resume=3)), ("b", "Pay."):
        given = {"messages": [("user", given)]} if isinstance(given, str) else given
        sales.invoke(given, {"configurable": {"thread_id": thread}}, context={"country": "Norway"})
