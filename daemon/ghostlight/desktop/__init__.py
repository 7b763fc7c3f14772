"""What ties the daemon to a desktop: tray, autostart and browsers."""
