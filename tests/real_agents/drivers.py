"""Each real agent CLI: how to point it at the stand-in model, give it one prompt, and name its tools."""

import json
import shlex

from real_agents.stand_in import Call
from terminal import wait_until

PROMPT = "Get on with the task."
KEY = "stand-in"


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


class Claude:
    name = "claude"

    def configure(self, home, repo, url):
        """Write its settings, and return its variables."""
        trusted = {str(repo): {"hasTrustDialogAccepted": True}}
        _write(home / ".claude.json", json.dumps({"hasCompletedOnboarding": True, "projects": trusted}))
        return {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_AUTH_TOKEN": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "ENABLE_TOOL_SEARCH": "true",  # As with Anthropic's own address, where tools are deferred.
        }

    def command(self, *options, prompt=PROMPT):
        return ["claude", *options, "-p", prompt]

    def shell(self, line):
        return Call("Bash", {"command": line})

    def tool(self, name, /, **arguments):
        return Call(f"mcp__carnet__{name}", arguments)

    def read(self, path):
        return Call("Read", {"file_path": str(path)})

    def write(self, path, text):
        return Call("Write", {"file_path": str(path), "content": text})


class Codex:
    name = "codex"

    def configure(self, home, repo, url):
        _write(
            home / ".codex/config.toml",
            'model = "stand-in"\nmodel_provider = "stand-in"\ncheck_for_update_on_startup = false\n\n'
            f'[model_providers.stand-in]\nname = "Stand-in"\nbase_url = "{url}/v1"\n\n'
            "[analytics]\nenabled = false\n\n[features]\nplugins = false\n",
        )
        return {}

    def command(self, *options, prompt=PROMPT):
        return ["codex", "exec", *options, prompt]

    def tool(self, name, /, **arguments):
        return Call(name, arguments, namespace="mcp__carnet")

    def shell(self, line):
        return Call("exec_command", {"cmd": line, "login": False})

    def read(self, path):
        return self.shell(shlex.join(["cat", str(path)]))

    def write(self, path, text):
        return self.shell(f"printf %s {shlex.quote(text)} > {shlex.quote(str(path))}")

    def answer_hook_review(self, pane, *, trust):
        """Codex draws this question before it listens, and throws away what was typed in between."""

        def has_heard():
            pane.press("2")
            return "› 2." in pane.text()

        pane.wait_for("2. Trust all and continue")
        wait_until(has_heard, pane.text)
        pane.press("Enter" if trust else "Escape")


class Gemini:
    name = "gemini"

    def configure(self, home, repo, url):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False},
            "model": {"name": "gemini-2.5-flash"},
        }
        _write(home / ".gemini/settings.json", json.dumps(settings, indent=2))
        _write(home / ".gemini/trustedFolders.json", json.dumps({str(repo): "TRUST_FOLDER"}))
        return {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": KEY, "GEMINI_CLI_NO_RELAUNCH": "true"}

    def command(self, *options, prompt=PROMPT):
        return ["gemini", *options, "-p", prompt]

    def shell(self, line):
        return Call("run_shell_command", {"command": line})

    def tool(self, name, /, **arguments):
        return Call(f"mcp_carnet_{name}", arguments)

    def read(self, path):
        return Call("read_file", {"file_path": str(path)})

    def write(self, path, text):
        return Call("write_file", {"file_path": str(path), "content": text})


class OpenCode:
    name = "opencode"

    def configure(self, home, repo, url):
        provider = {
            "npm": "@ai-sdk/anthropic",
            "options": {"baseURL": f"{url}/v1", "apiKey": KEY},
            "models": {"stand-in": {}},
        }
        settings = {"model": "local/stand-in", "provider": {"local": provider}, "autoupdate": False}
        _write(home / ".config/opencode/opencode.json", json.dumps(settings, indent=2))
        return {"OPENCODE_DISABLE_MODELS_FETCH": "1", "npm_config_offline": "true"}

    def command(self, *options, prompt=PROMPT):
        return ["opencode", "run", *options, prompt]

    def shell(self, line):
        return Call("bash", {"command": line, "description": "Run it"})

    def tool(self, name, /, **arguments):
        return Call(f"carnet_{name}", arguments)

    def read(self, path):
        return Call("read", {"filePath": str(path)})

    def write(self, path, text):
        return Call("write", {"filePath": str(path), "content": text})


class Pi:
    name = "pi"

    def configure(self, home, repo, url):
        provider = {"baseUrl": url, "api": "anthropic-messages", "apiKey": KEY, "models": [{"id": KEY}]}
        _write(home / ".pi/agent/models.json", json.dumps({"providers": {"local": provider}}))
        _write(
            home / ".pi/agent/settings.json", json.dumps({"defaultProvider": "local", "defaultModel": KEY})
        )
        return {"PI_OFFLINE": "1"}

    def command(self, *options, prompt=PROMPT):
        return ["pi", *options, "-p", prompt]

    def shell(self, line):
        return Call("bash", {"command": line})

    def tool(self, name, /, **arguments):
        return Call(f"mcp__carnet__{name}", arguments)

    def read(self, path):
        return Call("read", {"path": str(path)})


class Copilot:
    name = "copilot"

    def configure(self, home, repo, url):
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": url,
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_API_KEY": KEY,
            "COPILOT_MODEL": "claude-sonnet-4.5",
            # It unpacks itself there, which takes seconds, so all tests share one folder.
            "COPILOT_CACHE_HOME": str(home.parents[1] / "copilot-cache"),
        }

    def command(self, *options, prompt=PROMPT):
        return ["copilot", *options, "-p", prompt]

    def shell(self, line):
        return Call("bash", {"command": line, "description": "Run it"})

    def tool(self, name, /, **arguments):
        return Call(f"carnet-{name}", arguments)

    def read(self, path):
        return Call("view", {"path": str(path)})


DRIVERS = {driver.name: driver for driver in (Claude(), Codex(), Gemini(), OpenCode())}
"""The agents that every kind of test is run with."""
EVERY_DRIVER = DRIVERS | {driver.name: driver for driver in (Pi(), Copilot())}
