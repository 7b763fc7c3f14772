"""The daemon and its loopback websocket."""
