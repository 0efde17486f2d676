"""What every request must pass: it comes from this computer's own page or programs, and it is not too large."""

from __future__ import annotations

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES = 20_000_000
TOO_LARGE = f"The upload is larger than {MOST_BYTES // 10**6} MB. Split it, or use `whichone audit` in a terminal."

_LOCAL = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """A page on another site can make a browser call 127.0.0.1, but it cannot choose the Host or Origin."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        headers, received = Headers(scope=scope), 0
        host = headers.get("host", "")
        if not _LOCAL.fullmatch(host) or headers.get("origin", f"http://{host}").lower() != f"http://{host}".lower():
            refusal = JSONResponse({"error": "This server answers only its own page, at 127.0.0.1 or localhost."}, 403)
            return await refusal(scope, receive, send)

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MOST_BYTES:
                raise HTTPException(413, TOO_LARGE)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        return await self.app(scope, counted, with_headers)
