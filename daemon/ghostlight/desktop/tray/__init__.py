"""The tray icon. The daemon is complete without it."""

from ghostlight.desktop.tray.running import run_with_tray

__all__ = ["run_with_tray"]
