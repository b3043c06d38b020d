"""The command that lists what the plugins offer."""

import typer


def plugins() -> None:
    """List the sources, recognisers, writers, outputs and passes that can be chosen."""
    from moderator.plugins.registry import catalogue

    found = catalogue()
    for kind, offers in found.offers.items():
        names = ", ".join(f"{name} ({offer.plugin})" for name, offer in offers.items())
        typer.echo(f"{kind:<12} {names or 'none'}")
    for plugin, reason in found.broken.items():
        typer.echo(f"The plugin {plugin} did not load: {reason}", err=True)
    raise typer.Exit(bool(found.broken))
