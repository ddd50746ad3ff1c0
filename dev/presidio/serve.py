"""Serves Presidio's AnalyzerEngine as POST /analyze, on a free port of loopback.

Presidio's own web application is only in its container image. This takes the same
request and gives the same answer.
"""

from __future__ import annotations

import json
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer

import tldextract
from presidio_analyzer import AnalyzerEngine, AnalyzerRequest

# The e-mail recognizer would download the list of public suffixes. This uses the packaged copy.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)

engine = AnalyzerEngine()


def analyze(body: bytes) -> list[dict[str, object]]:
    request = AnalyzerRequest(json.loads(body))
    if not request.text:
        raise ValueError("No text provided")
    if not request.language:
        raise ValueError("No language provided")
    results = engine.analyze(
        text=request.text, language=request.language, entities=request.entities, score_threshold=request.score_threshold
    )
    return [result.to_dict() for result in results]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path != "/analyze":
            self.answer(HTTPStatus.NOT_FOUND, {"error": "The requested URL was not found on the server."})
            return
        try:
            self.answer(HTTPStatus.OK, analyze(body))
        except ValueError as error:
            self.answer(HTTPStatus.INTERNAL_SERVER_ERROR, {"error": str(error)})

    def answer(self, status: HTTPStatus, value: object) -> None:
        body = json.dumps(value).encode()
        self.send_response_only(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", 0), Handler)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
