"""How a skill is drawn: its row, the lines above its text, and its files."""

from __future__ import annotations

from collections.abc import Mapping

from textual.content import Content

from carnet.skills.library import audience
from carnet.skills.store import File, Revision, Skill
from carnet_tui import formats
from carnet_tui.formats import size
from carnet_tui.rich_formats import paragraphs
from carnet_tui.sanitize import DOT, fitted, shown, spread
from carnet_tui.widgets.document import Block

_LEVELS = {
    "markdown_only": ("markdown", "$success", "only markdown"),
    "assets": ("assets", "$secondary", "other files too"),
    "scripts": ("scripts", "$warning", "programs that an agent may run"),
}
LEGEND = [(Content.styled(word, colour), meaning) for word, colour, meaning in _LEVELS.values()]
_FILES_IN_SIGHT = 6
_ROOM_FOR_PROJECTS = 44


def level(revision: Revision) -> Content:
    return Content.styled(*_LEVELS[revision.trust][:2])


def row(skill: Skill, names: Mapping[str, str], width: int) -> Content:
    right = fitted(level(skill.latest), 10)
    if width >= _ROOM_FOR_PROJECTS:
        right += fitted(shown(audience(skill.latest, names), "$muted"), 14)
    return spread(shown(skill.name, "$muted" if skill.removed else ""), right.pad_left(1), width)


def facts(revision: Revision, names: Mapping[str, str]) -> Content:
    return DOT.join([level(revision), shown(f"for {audience(revision, names)}")])


def heading(skill: Skill, names: Mapping[str, str], now: float) -> list[Block]:
    latest = skill.latest
    deed = "removed" if skill.removed else f"revision {latest.number}"
    lines = [
        facts(latest, names),
        shown(f"{deed} by {latest.author} {formats.ago(now - latest.time)}", "$muted"),
        *([shown("A stored secret has been erased from it.", "$warning")] if latest.erased else []),
        shown(latest.description, "italic"),
    ]
    files = [
        Content.assemble((f"{size(file.size):>9}  ", "$muted"), shown(file.path), _mode(file))
        for file in latest.files[:_FILES_IN_SIGHT]
    ]
    if more := len(latest.files) - len(files):
        files.append(Content.styled(f"{'':11}and {more} more", "$muted"))
    return [
        *map(Block, [*lines, Content()]),
        Block(Content.styled(formats.count(len(latest.files), "file"), "bold"), rule=True),
        *(Block(line, gutter=11) for line in files),
        Block(Content()),
        Block(Content.styled("Instructions", "bold"), rule=True),
    ]


def file_facts(file: File) -> Content:
    return Content.assemble((f"{size(file.size)}, SHA-256 {file.sha256}", "$muted"), _mode(file))


def nothing_yet() -> Content:
    return paragraphs(
        Content.styled("No skills yet", "bold"),
        "A skill is a markdown file, or a folder with a SKILL.md, that tells agents how to do one job.",
        Content.styled("Add one, and `carnet run` hands it to the agents of every project.", "$muted"),
    )


def _mode(file: File) -> Content:
    return Content.styled("  executable" if file.executable else "", "$warning")
