"""An OpenAI-compatible server on loopback that answers from a script, and keeps what it was sent."""

import asyncio
import json
from collections import deque

from starlette.requests import Request
from starlette.responses import JSONResponse

from everken.ports.models import vectors_of

SILENCE = object()


def completion(content, finish="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish}
    return JSONResponse({"choices": [choice]})


def facts(*texts):
    return completion(json.dumps({"facts": texts}))


def verdicts(*names, control="compatible"):
    return completion(json.dumps({"verdicts": [*names, control]}))


def status(code, **headers):
    """Its message quotes the user, as real servers' may."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return JSONResponse({"error": {"message": "Could not read: Got a puppy"}}, code, headers)


class Scripted:
    url: str

    def __init__(self, embedder):
        self._embedder = embedder
        self.replies = deque()
        self.bodies, self.headers = [], []

    def will(self, *replies):
        self.replies.extend(replies)

    @property
    def heard(self):
        return json.dumps(self.bodies, ensure_ascii=False)

    def reset(self):
        for kept in (self.replies, self.bodies, self.headers):
            kept.clear()

    async def __call__(self, scope, receive, send):
        if scope["type"] != "http":
            return
        request = Request(scope, receive)
        self.bodies.append(body := await request.json())
        self.headers.append(dict(request.headers))
        reply = self.replies.popleft() if self.replies else self._unscripted(scope["path"], body)
        if reply is SILENCE:
            await asyncio.wait_for(receive(), 30)  # Until the caller hangs up.
            reply = status(500)
        await reply(scope, receive, send)

    def _unscripted(self, path, body):
        if path != "/v1/embeddings":
            return status(500)
        # Another model's space: the same meaning, at another width and length, and out of order.
        vectors = vectors_of(self._embedder.embed(body["input"]))[:, :256] * 3
        rows = [{"index": at, "embedding": row.tolist()} for at, row in enumerate(vectors)]
        return JSONResponse({"data": rows[::-1]})
