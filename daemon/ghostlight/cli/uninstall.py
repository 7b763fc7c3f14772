import click


@click.command()
@click.option("--packs", "with_packs", is_flag=True, help="Also delete the packs that you fitted.")
def uninstall(with_packs: bool) -> None:
    """Remove all that the installer and `setup` placed."""
    import sys
    from pathlib import Path

    from ghostlight import paths
    from ghostlight.desktop.placement import Account
    from ghostlight.install import removal

    for kept in removal.uninstall(Account.current(), with_packs=with_packs):
        why = "the packs that you fitted" if kept == paths.user_packs() else "Ghostlight's set-up did not place it"
        click.echo(f"Kept {kept}: {why}.")
    click.echo("Ghostlight is removed. Remove its extension in each browser's own list of extensions.")
    if not Path(sys.prefix).is_relative_to(paths.home()):
        click.echo("Its Python package stays until you remove it the way that you installed it.")
