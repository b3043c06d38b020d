"""`moderator serve`."""

from moderator.cli.options import with_flags
from moderator.settings import ServerSettings


@with_flags(ServerSettings)
def serve(settings: ServerSettings) -> None:
    """Run many meetings behind an HTTP API and a home page."""
    import asyncio

    from moderator.server.service import run_server

    asyncio.run(run_server(settings))
