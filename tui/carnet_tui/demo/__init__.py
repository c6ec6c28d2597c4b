"""`carnet demo`: the app on a throwaway project, with scripted agents writing to it."""

from carnet_tui.demo.stage import run_demo

__all__ = ["run_demo"]
