"""The converters' output, checked against the clients' own request types."""

import json
import subprocess
import unittest

from anthropic.types import MessageParam
from openai.types.chat import ChatCompletionMessageParam
from pydantic import TypeAdapter

from benchcol_seam import to_anthropic, to_langchain, to_openai


def call(id):
    return {"type": "tool-call", "toolCallId": id, "toolName": "find", "input": {"id": id}}


def result(id, type, value):
    part = {"type": "tool-result", "toolCallId": id, "toolName": "find", "output": {"type": type, "value": value}}
    return {"role": "tool", "content": [part]}


MESSAGES = [
    {
        "role": "user",
        "content": [{"type": "text", "text": "See"}, {"type": "image", "image": "data:image/png;base64,AA"}],
    },
    {"role": "assistant", "content": [call("a"), call("b")]},
    result("a", "json", {"né": 1}),
    result("b", "error-text", "busy"),
    {"role": "user", "content": "Well?"},
]


def validated(kind, messages):
    """Pydantic checks an Iterable only as it is read, and drops unknown keys."""
    adapter = TypeAdapter(kind)
    checked = [adapter.validate_python(message) for message in messages]
    return [{k: v if v is None or isinstance(v, str) else list(v) for k, v in m.items()} for m in checked]


class Converters(unittest.TestCase):
    def test_openai(self):
        messages = to_openai(MESSAGES)
        self.assertEqual(validated(ChatCompletionMessageParam, messages), messages)
        self.assertEqual(messages[1]["tool_calls"][1]["function"], {"name": "find", "arguments": '{"id": "b"}'})
        self.assertEqual(messages[2], {"role": "tool", "tool_call_id": "a", "content": '{"né": 1}'})

    def test_anthropic(self):
        messages = to_anthropic(MESSAGES)
        self.assertEqual(validated(MessageParam, messages), messages)
        self.assertEqual([m["role"] for m in messages], ["user", "assistant", "user"])
        self.assertEqual([block.get("is_error") for block in messages[2]["content"]], [False, True, None])

    def test_langchain(self):
        messages = to_langchain(MESSAGES)
        self.assertEqual([m.type for m in messages], ["human", "ai", "tool", "tool", "human"])
        self.assertEqual(messages[1].tool_calls[0]["args"], {"id": "a"})
        self.assertEqual([(m.name, m.status) for m in messages[2:4]], [("find", "success"), ("find", "error")])

    def test_the_node_seam_agrees(self):
        files = [{"type": "file", "data": "AA", "mediaType": "application/pdf"}, {"type": "image", "image": "cid:logo"}]
        messages = [*MESSAGES, {"role": "assistant", "content": ""}, {"role": "user", "content": files}]
        for name, convert in {"toOpenAI": to_openai, "toAnthropic": to_anthropic}.items():
            script = f'console.log(JSON.stringify(require("./benchcol-seam.mjs").{name}({json.dumps(messages)})))'
            converted = json.loads(subprocess.check_output(["node", "-e", script]))
            self.assertEqual(json.dumps(converted).replace(" ", ""), json.dumps(convert(messages)).replace(" ", ""))
