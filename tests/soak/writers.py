"""The four kinds of writer. Each text has a mark of its own, by which it is counted afterwards."""

import json
from itertools import count
from random import Random

from carnet.gate import limits
from carnet.store import disk
from proofs.agreement import note
from soak.processes import Process
from support import settled

KINDS = ("mcp", "cli", "inbox", "hook")
_SHARED_NAMES = 12
_NEW_NAMES = 4
"""At most so many for each writer, so that a long run does not fill the notebook."""
_CALLS = 5
_HANDSHAKE = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "soak", "version": "1"},
}


class Writer:
    """Starts one `carnet` after another. `agent` is its session, which a person at the CLI does without."""

    def __init__(self, number, kind, agent, lock, log, seed):
        self.kind, self.lock, self.log = kind, lock, log
        self.random = Random(f"{seed} {number}")
        self.environment = agent.environ if agent else {}
        self._number, self._agent, self._turns = number, agent, count()

    def write(self):
        getattr(self, f"_by_{self.kind}")()

    def _next(self):
        """A note's name, a mark and a text. Most names are shared, so that writers meet in one note."""
        mark = f"w{self._number}n{next(self._turns)}x"
        name = f"Shared {self.random.randrange(_SHARED_NAMES)}"
        if self.random.random() < 0.05:
            name = f"Own {self._number} {self.random.randrange(_NEW_NAMES)}"
        self.log.add("sent", mark)
        return name, mark, f"Learned {mark}"

    def _by_cli(self):
        name, mark, text = self._next()
        if Process(self, ["add", text, "--name", name], steps=20).finish():
            self.log.add("acknowledged", mark)

    def _by_mcp(self):
        server = Process(self, ["mcp"], steps=40)
        if _ask(server, "initialize", _HANDSHAKE):
            server.send(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}))
            for _ in range(_CALLS):
                name, mark, text = self._next()
                call = {"name": "write_memory", "arguments": {"name": name, "text": text}}
                if self.random.random() < 0.25:
                    call = {"name": "document_write", "arguments": {"document": "Log", "rows": [{"t": text}]}}
                if not (reply := _ask(server, "tools/call", call)):
                    break
                if "error" in reply:
                    self.log.add("crashed", reply["error"]["message"])
                elif reply["result"].get("isError"):
                    self.log.add("refused", reply["result"]["content"][0]["text"])
                else:
                    self.log.add("acknowledged", mark)
        server.finish()

    def _by_inbox(self):
        self._drop()
        Process(self, ["sync"], steps=25).finish()

    def _by_hook(self):
        """A session's start is the hook that writes: it takes in the inboxes and records the conversation."""
        self._drop()
        conversation = disk.token()
        event = {
            "hook_event_name": "SessionStart",
            "session_id": conversation,
            "cwd": str(self._agent.record.checkout),
        }
        hook = Process(self, ["hook", "claude"], steps=25)
        hook.send(json.dumps(event))
        hook.finish()

    def _drop(self):
        """A file counts as acknowledged as soon as it is in the inbox. A full inbox gets none."""
        if len(disk.entries(self._agent.inbox)) >= limits.WAITING_FILES:
            return
        name, mark, text = self._next()
        settled(self._agent.inbox / ".next.tmp", note(name, text)).rename(self._agent.inbox / f"{mark}.md")
        self.log.add("acknowledged", mark)


def _ask(server, method, params):
    """The reply, or None if the server was killed first."""
    server.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
    line = server.read_line()
    return line and json.loads(line)
