"""Make the README's screenshot of Tidy from the demo's notebook: `python scripts/screenshot.py [FILE]`."""

import asyncio
import os
import re
import sys
import time
from dataclasses import replace
from pathlib import Path

from carnet_tui.app import CarnetApp
from carnet_tui.demo import stage, story

SIZE = (120, 24)
TIMEOUT = 60
TARGET = Path(__file__).resolve().parents[1] / "docs" / "screenshot.svg"


async def settled(pilot, condition=lambda: True):
    """A result may start more work, so one quiet look is not enough."""
    app, deadline = pilot.app, time.monotonic() + TIMEOUT
    for _ in range(3):
        while not (app.state and app.worker.idle and app.render_queue.idle and condition()):
            if time.monotonic() > deadline:
                sys.exit("The demo did not play to its end.")
            await pilot.pause(0.02)
        await pilot.pause()


async def photograph(root):
    began = time.time()
    now = began
    with stage.set_stage(root, lambda: now) as book:
        app = CarnetApp(book)
        async with app.run_test(size=SIZE) as pilot:
            await settled(pilot)
            for drop in story.drops():
                now, before = began + drop.at, app.state.events
                with stage.writers(book, [replace(drop, at=0)]):
                    await settled(pilot, lambda before=before: app.state.events != before)
            await pilot.press("0")
            await settled(pilot)
            return app.export_screenshot(title="carnet", simplify=True)


def main():
    target = Path(sys.argv[1]).resolve() if sys.argv[1:] else TARGET
    with stage.sandbox() as root:
        os.environ.pop("NO_COLOR", None)
        picture = asyncio.run(photograph(root))
    # A picture in a README may load nothing, so it names fonts that readers have.
    picture = re.sub(r"\s*@font-face \{.*?\}", "", picture, flags=re.DOTALL)
    picture = picture.replace("Fira Code, monospace", "Menlo, DejaVu Sans Mono, Consolas, monospace")
    target.write_text(picture, encoding="utf-8")
    print(target)


if __name__ == "__main__":
    main()
