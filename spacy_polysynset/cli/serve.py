"""`polysynset serve`: the concordancer."""

import gc
import socket
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

import typer

from spacy_polysynset._shared.progress import stderr
from spacy_polysynset.cli import options
from spacy_polysynset.errors import PolysynsetError

# Enough for a text well past the limit to reach the app, whose refusal names the limit.
_MAX_REQUEST_BYTES = 1 << 21


def serve(
    table: Annotated[
        Path | None, typer.Argument(metavar="[TABLE]", help="By default, the bundled table.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    host: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="Whoever can reach it can read the whole corpus."),
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A host name to answer to, as behind a proxy."),
    ] = None,
    concordance: Annotated[
        bool, typer.Option(help="Show the sentences that are stored beside the table.")
    ] = True,
    label_langs: options.LabelLangs = None,
) -> None:
    """Search a table and its sentences in a browser."""
    from spacy_polysynset.web import create_app
    from spacy_polysynset.web.guard import LOCAL_HOSTS

    # Only now is the extra known to be installed.
    import uvicorn  # isort: skip

    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        is_local = ip_address(address).is_loopback
        name = f"[{address}]" if ":" in address else address
        hosts = [*LOCAL_HOSTS, name, host, *(allow_host or ())] if is_local or allow_host else None
        config = uvicorn.Config(
            create_app(
                table, concordance=concordance, hosts=hosts, label_languages=label_langs or ()
            ),
            # Queries and pasted text stay out of logs.
            log_level="warning",
            http="h11",
            ws="none",
            h11_max_incomplete_event_size=_MAX_REQUEST_BYTES,
            timeout_graceful_shutdown=2,
        )
        # Or now and then a search would wait while Python looks through the whole table for cycles.
        gc.freeze()
        if not is_local:
            stderr.print("There is no password: whoever can reach this port can read everything.")
        stderr.print(f"Serving at http://{name}:{port}/ (Ctrl+C stops it)")
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host or "127.0.0.1", port), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise PolysynsetError(
            f"Cannot listen on {host}:{port}: {cause}. Choose another --port or --host."
        ) from error
    # Or a response's last bytes wait 40 ms for the acknowledgement of its first.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
