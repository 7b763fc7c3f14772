import click

COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}


@click.command()
def doctor() -> None:
    """Look for faults, and say how to mend each.

    It checks the engine, model, device, port, browsers and extension. The exit status is 1 if there is a problem.
    """
    from ghostlight.install.doctor import diagnose

    problems = 0
    for subject, finding in diagnose():
        click.echo(f"{click.style(f'{finding.level:<8}', fg=COLOURS[finding.level])} {subject:<10} {finding.text}")
        problems += finding.level == "problem"
    if problems:
        raise SystemExit(1)
