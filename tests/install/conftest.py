from tests.desktop.fixtures import account_on, awkward_home, contained, home, registry

__all__ = ["account_on", "awkward_home", "contained", "home", "registry"]
