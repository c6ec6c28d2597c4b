"""The real agents list Carnet's skills. The one run of each that needs a model also opens a skill's file."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from real_agents.drivers import DRIVERS
from real_agents.stand_in import Call, text_of
from support import settled

claude, codex, gemini, opencode = DRIVERS.values()
STEP = "Warm the cache before the cut-over."
TABLE = "region,port"


def skill(folder, name, description):
    return settled(
        folder / name / "SKILL.md", f"---\nname: {name}\ndescription: {description}\n---\n{STEP}\n"
    )


@pytest.fixture(autouse=True)
def skills(stage, tmp_path):
    # No agent would take this description as it is written: it is not valid YAML.
    source = skill(tmp_path, "cut-over", "Use when: traffic moves").parent
    settled(source / "assets/ports.csv", TABLE)
    stage.carnet("skill", "add", source)
    stage.carnet("skill", "add", skill(tmp_path, "shop-only", "For this shop"), "--for", "shop")


def asset(said):
    """A file of the skill, where the agent has told the model that it is."""
    return re.search(r"this skill: (/.*/cut-over)", said)[1] + "/assets/ports.csv"


def test_claude_lists_both_and_may_read_their_files(stage):
    script = [
        Call("Skill", {"skill": "carnet:cut-over"}),
        lambda: claude.read(asset(text_of(stage.model.requests[-1].messages))),
    ]
    run = stage.run(claude.command("--permission-mode=dontAsk"), script)
    assert "carnet:cut-over" in run.opening and "carnet:shop-only" in run.opening
    assert STEP in text_of(run.requests[1].messages) and TABLE in stage.model.calls[1].result


def test_codex_lists_those_for_all_projects_after_setup(stage):
    stage.carnet("setup", "codex", "--yes")
    run = stage.run(["codex", "debug", "prompt-input"])
    assert "- cut-over:" in run.stdout and "shop-only" not in run.stdout and "shop-only" in run.stderr


def test_gemini_lists_those_for_all_projects_after_setup(stage):
    stage.carnet("setup", "gemini", "--yes")
    read = gemini.read(stage.home / ".gemini/skills/cut-over/assets/ports.csv")
    use = Call("activate_skill", {"name": "cut-over"})
    run = stage.run(gemini.command("--approval-mode=yolo"), [use, read])
    assert "Use when: traffic moves" in run.system and "shop-only" not in run.system
    assert STEP in use.result and TABLE in read.result


def test_opencode_lists_both_beside_the_users_own(stage):
    settings = stage.home / ".config/opencode/opencode.json"
    own = skill(stage.home / "mine", "my-own", "Mine").parents[1]
    settings.write_text(json.dumps({**json.loads(settings.read_text()), "skills": {"paths": [str(own)]}}))
    use = Call("skill", {"name": "cut-over"})
    read = opencode.read(stage.state / "skills/handed-out/cut-over/assets/ports.csv")
    # It lists a skill's files with ripgrep, which it would download. Codex brings one.
    ripgrep = next(Path(shutil.which("codex")).parents[1].glob("@openai/**/rg"))
    run = stage.run(opencode.command(), [use, read], PATH=f"{os.environ['PATH']}:{ripgrep.parent}")
    assert all(f"<name>{name}</name>" in run.system for name in ("cut-over", "shop-only", "my-own"))
    assert STEP in use.result and TABLE in read.result
