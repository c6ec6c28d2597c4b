"""What the writers were told, against what the notebook holds."""

import json
import re
from collections import Counter, defaultdict

from carnet.notebook import receipts, trays
from proofs.acts import histories

_MARK = re.compile(r"Learned (w\d+n\d+x)")
_REPEATED = re.compile(r"(w\d+n\d+x)\.md: .* already says this")


class Log:
    """A file that every process appends to, a line at a time."""

    def __init__(self, path):
        self._path = path
        path.touch()

    def add(self, event, detail=""):
        with self._path.open("a") as file:
            file.write(json.dumps([event, detail]) + "\n")

    def read(self):
        """The details of each kind of event."""
        events = defaultdict(list)
        for line in self._path.read_text().split("\n")[:-1]:
            event, detail = json.loads(line)
            events[event].append(detail)
        return events


def faults(book, events, errors):
    """Each kind of fault, with its cases. `errors` is all that the processes wrote to standard error."""
    texts = [text for history in histories(book).values() for text in history]
    texts += [row.cells["t"] for row in book.ledger.rows.of("Log")]
    stored = Counter(_MARK.findall("\n".join(texts)))
    # A file that is taken in twice running makes no second revision, but its receipt shows it.
    logs = book.layout.inboxes.glob(f"*/{receipts.FILE}")
    stored.update(mark for log in logs for mark in _REPEATED.findall(log.read_text()))
    return {
        "lost": [mark for mark in events["acknowledged"] if not stored[mark]],
        "doubled": [mark for mark, times in stored.items() if times > 1],
        "in a tray": [item.reason for item in trays.kept(book)],
        "tracebacks": re.findall(r"Traceback \(most recent call last\)", errors),
        "crashed": events["crashed"],
        "hung": events["hung"],
    }
