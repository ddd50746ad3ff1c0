from app import support
from customers import CONVERSATIONS, REASON
from pydantic_ai import DeferredToolRequests, DeferredToolResults, ToolDenied

for session, (turns, approves) in CONVERSATIONS.items():
    history = []
    for text in turns:
        result = support.run_sync(text, message_history=history, conversation_id=session)
        if isinstance(result.output, DeferredToolRequests) and approves is not None:
            decisions = {call.tool_call_id: approves or ToolDenied(REASON) for call in result.output.approvals}
            result = support.run_sync(
                message_history=result.all_messages(), deferred_tool_results=DeferredToolResults(approvals=decisions)
            )
        history = result.all_messages()
