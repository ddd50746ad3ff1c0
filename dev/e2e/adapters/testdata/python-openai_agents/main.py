from agents import Runner, trace
from app import triage
from customers import CONVERSATIONS, REASON
from openinference.instrumentation import using_session

for session, (turns, approves) in CONVERSATIONS.items():
    agent, history = triage, []
    for text in turns:
        with using_session(session), trace("shop"):
            result = Runner.run_sync(agent, [*history, {"role": "user", "content": text}])
            if result.interruptions and approves is not None:
                state = result.to_state()
                for request in result.interruptions:
                    state.approve(request) if approves else state.reject(request, rejection_message=REASON)
                result = Runner.run_sync(agent, state)
        agent, history = result.last_agent, result.to_input_list()
