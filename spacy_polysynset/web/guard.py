"""What keeps a confidential corpus from other sites, and its text from acting as a page."""

from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOCAL_HOSTS = "localhost", "127.0.0.1", "[::1]"
_HEADERS = {
    # The pages have no script at all.
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    # A URL holds a query.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Another site can point its own name at this machine; only the Host header shows that."""

    def __init__(self, app: ASGIApp, hosts: Collection[str] | None) -> None:
        self._app = app
        self._hosts = None if hosts is None else {host.lower() for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and not self._allows(Headers(scope=scope).get("host", "")):
            app = PlainTextResponse(
                "This server does not answer to that host name. See --allow-host.", 400
            )
        await app(scope, receive, send_with_headers)

    def _allows(self, host: str) -> bool:
        name, _, port = host.rpartition(":")
        return self._hosts is None or (name if port.isdigit() else host).lower() in self._hosts
