import asyncio

from app import root_agent
from google.adk.runners import InMemoryRunner

from benchcol_seam import recorded_value


async def main():
    runner = InMemoryRunner(root_agent, app_name="shop")
    state = {"basket": "T-7", "email": "ida.lovell@gmail.com"}
    session = await runner.session_service.create_session(app_name="shop", user_id="u", state=state)
    recorded_value("state", lambda: session.state, session=session.id)
    await runner.run_debug("Keep my basket for me.", user_id="u", session_id=session.id, quiet=True)


asyncio.run(main())
