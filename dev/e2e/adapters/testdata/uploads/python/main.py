"""Runs the agent that the argument names: once in production, and as a command worker in a run."""

import importlib
import json
import os
import sys
import urllib.request

run_turn = importlib.import_module(sys.argv[1]).run_turn


def post(path, body):
    headers = {"Authorization": "Bearer " + os.environ["BENCHCOL_TOKEN"]}
    request = urllib.request.Request(os.environ["BENCHCOL_URL"] + path, json.dumps(body).encode(), headers)
    with urllib.request.urlopen(request) as response:
        return json.loads(response.read() or "null")


if "BENCHCOL_URL" in os.environ:
    while job := post("/v1/next", {}):
        post(f"/v1/jobs/{job['id']}/done", {"output": run_turn(job["input"])})
else:
    print(run_turn({"messages": [{"role": "user", "content": sys.argv[2]}]}))
