import asyncio

from app import root_agent
from customers import CONVERSATIONS
from google.adk.runners import InMemoryRunner
from google.genai import types

runner = InMemoryRunner(root_agent, app_name="shop")


async def send(session, part):
    """Give the confirmations that the agent then waits for."""
    events = runner.run_async(user_id="u", session_id=session, new_message=types.Content(role="user", parts=[part]))
    calls = [call async for event in events for call in event.get_function_calls()]
    return [call for call in calls if call.name == "adk_request_confirmation"]


async def main():
    for session, (turns, approves) in CONVERSATIONS.items():
        await runner.session_service.create_session(app_name="shop", user_id="u", session_id=session)
        for text in turns:
            for call in await send(session, types.Part(text=text)):
                if approves is not None:
                    reply = types.FunctionResponse(id=call.id, name=call.name, response={"confirmed": approves})
                    await send(session, types.Part(function_response=reply))


asyncio.run(main())
