import click


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def status(as_json: bool) -> None:
    """Say whether the daemon runs, and on which pack and device."""
    import msgspec

    from ghostlight import __version__
    from ghostlight.service.client import NotAnsweringError, current_status

    try:
        found, silence = current_status(), None
    except NotAnsweringError as error:
        found, silence = None, error
    report = {
        name: getattr(found, name, None)
        for name in ("pid", "engine_pid", "port", "pack", "device", "state", "detail", "version", "queued", "clients")
    }
    notices = found.notices if found else []
    if found is None:
        from ghostlight import settings

        report.update(pack=settings.load(notices.append).pack, state="stopped", version=__version__)
    if silence:
        report.update(pid=silence.daemon.pid, port=silence.daemon.port, state="not_answering", version=None)
    if as_json:
        click.echo(msgspec.json.encode({"running": bool(found or silence), **report, "notices": notices}).decode())
        return
    if silence:
        click.echo(f"{silence}.")
    elif found is None:
        click.echo("Ghostlight is not running. Start it with `ghostlight start`.")
    else:
        click.echo(f"Ghostlight {found.version} is running (process {found.pid}, port {found.port}).")
        click.echo(f"State:   {found.state}" + (f" ({found.detail})" if found.detail else ""))
        click.echo(f"Pack:    {found.pack}")
        click.echo(f"Device:  {found.device or 'not known yet'}")
        click.echo(f"Model:   {'in memory' if found.engine_pid else 'not in memory; the next check loads it'}")
    for notice in notices:
        click.echo(f"Notice:  {notice}")
