"""The entry point."""

from __future__ import annotations

import gc
import io
import os
import sys

_GC_THRESHOLD = 20_000


def main() -> None:
    if "hook" in sys.argv:
        from carnet_cli.quick_hook import forward

        if forward(sys.argv[1:]):
            return
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        # Note files are named in UTF-8, whatever the locale of the process that reads them.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A note may hold what the terminal's encoding does not.
            stream.reconfigure(errors="replace")
    gc.set_threshold(_GC_THRESHOLD)  # Starting up makes many objects and no garbage.
    try:
        bare = not sys.argv[1:] and os.isatty(0) and os.isatty(1)
        if bare or sys.argv[1:] == ["status", "--short"]:
            from carnet_cli import shortcuts

            if shortcuts.show_notebook() if bare else shortcuts.print_status():
                return
        if "_CARNET_COMPLETE" in os.environ:
            from carnet_cli import completion

            completion.register()
        from carnet_cli.main import carnet

        carnet(prog_name="carnet")
    finally:
        gc.freeze()  # Nor need they be walked on the way out.


if __name__ == "__main__":
    main()
