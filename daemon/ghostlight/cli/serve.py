import signal

import click


@click.command()
@click.option("--no-tray", is_flag=True, help="Show no tray icon.")
def serve(no_tray: bool) -> None:
    """Run the daemon in the foreground.

    Ctrl-C, SIGTERM or `ghostlight quit` ends it.
    """
    from ghostlight.service.daemon import Daemon

    with Daemon() as daemon:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: daemon.stop())
        if no_tray:
            daemon.run()
        else:
            from ghostlight.desktop.tray import run_with_tray

            run_with_tray(daemon)
