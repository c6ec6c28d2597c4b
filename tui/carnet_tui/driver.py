"""Textual's terminal driver, with a keyboard reader that outlives a byte which is not UTF-8."""

from __future__ import annotations

import codecs
import os
import select
import threading

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

_PAUSE = 0.1
_STRAYS_AS_LATIN_1 = {0xDC00 + byte: byte for byte in range(0x80, 0x100)}


class Driver(LinuxDriver):
    def run_input_thread(self) -> None:
        parser = XTermParser()
        decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        while not self.exit_event.is_set():
            ready, _, _ = select.select([self.fileno], [], [], _PAUSE)
            # On SIGCONT, which a lost terminal sends too, Textual starts a new reader and forgets this one.
            if threading.current_thread() is not self._key_thread:
                return
            data = os.read(self.fileno, 4_096) if ready else b""
            if ready and not data:  # The terminal is gone, and would be ready for ever.
                self.exit_event.wait(_PAUSE)
            # Latin-1's é looks like the start of a longer character, until a pause shows that it is not.
            text = decoder.decode(data, final=not data).translate(_STRAYS_AS_LATIN_1)
            for message in (*(parser.feed(text) if text else ()), *parser.tick()):
                self.process_message(message)
