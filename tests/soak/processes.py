"""`carnet` commands in forks of a process that has imported them, each with a fault that is due to strike."""

import fcntl
import os
import select
import signal
import sys
import time
import traceback

from proofs.killing import die_at

_POLL = 0.1
_SILENCE = 300
"""A process that says nothing for this many seconds hangs."""
_FAULTS = {"kill at a step": 70, "kill at a time": 8, "stop at a step": 8, "none": 14}
# The last two outlast what a read, and then a write, waits for the lock.
_STOP_SECONDS = {0.05: 60, 0.5: 35, 2.5: 4, 16: 1}


def _one_of(random, weights):
    return random.choices(list(weights), list(weights.values()))[0]


def fork(job):
    """Run `job` in a new process, and return its id. What `job` returns or exits with is its status."""
    sys.stdout.flush()
    if pid := os.fork():
        return pid
    status = 1
    try:
        status = job() or 0
    except SystemExit as end:
        status = end.code or 0
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(status)


class Process:
    """One command. Its fault comes within about `steps` renames, removals, syncs and commits."""

    def __init__(self, writer, arguments, steps):
        self._writer, self._received, self.status = writer, b"", None
        random = writer.random
        fault = _one_of(random, _FAULTS)
        self._kill_time = time.monotonic() + random.uniform(0, 3) if fault == "kill at a time" else None
        # With a delay, the signal comes between two steps, or inside SQLite.
        step, delay = random.randint(1, steps), random.choice([0, random.uniform(0, 0.005)])
        (stdin, self._input), (self._output, stdout) = os.pipe(), os.pipe()

        def command():
            from carnet_cli.__main__ import main

            os.dup2(stdin, 0)
            os.dup2(stdout, 1)
            os.close(self._input)
            sys.stdin, sys.stdout = os.fdopen(0), os.fdopen(1, "w")
            os.environ.update(writer.environment)
            sys.argv = ["carnet", *arguments]
            if fault == "kill at a step":
                die_at(step, delay, lambda: self._signal_itself(signal.SIGKILL))
            elif fault == "stop at a step":
                die_at(step, delay, lambda: self._signal_itself(signal.SIGSTOP))
            main()

        self._pid = fork(command)
        os.close(stdin)
        os.close(stdout)

    def _signal_itself(self, number):
        if number == signal.SIGKILL and _holds(self._writer.lock):
            self._writer.log.add("killed with the lock")
        os.kill(os.getpid(), number)

    def send(self, line):
        try:
            os.write(self._input, f"{line}\n".encode())
        except BrokenPipeError:
            return  # It has been killed, which the next read finds.

    def read_line(self):
        """The next line of its output, or None at the end. Meanwhile it is killed or resumed when due."""
        began = time.monotonic()
        while b"\n" not in self._received:
            if select.select([self._output], [], [], _POLL)[0]:
                if not (data := os.read(self._output, 1 << 16)):
                    return None
                self._received += data
            elif self.status is None:
                self._tend(os.WNOHANG)
                if self.status is None and time.monotonic() - began > _SILENCE:
                    self._writer.log.add("hung")
                    os.kill(self._pid, signal.SIGKILL)
        line, _, self._received = self._received.partition(b"\n")
        return line.decode()

    def finish(self):
        """Close its input, wait for its end, and return the lines that it printed."""
        os.close(self._input)
        lines = list(iter(self.read_line, None))
        while self.status is None:
            self._tend(0)
        os.close(self._output)
        if self.status == -signal.SIGKILL:
            self._writer.log.add("killed", self._writer.kind)
        elif self.status < 0:
            self._writer.log.add("crashed", signal.Signals(-self.status).name)
        return lines

    def _tend(self, options):
        if self._kill_time and time.monotonic() > self._kill_time:
            os.kill(self._pid, signal.SIGKILL)
        pid, status = os.waitpid(self._pid, options | os.WUNTRACED)
        if pid and os.WIFSTOPPED(status):
            seconds = _one_of(self._writer.random, _STOP_SECONDS)
            self._writer.log.add("stopped", seconds)
            time.sleep(seconds)
            os.kill(pid, signal.SIGCONT)
        elif pid:
            self.status = os.waitstatus_to_exitcode(status)


def _holds(lock):
    """Whether the lock is taken, and this process was the last to take it."""
    with lock.open("rb") as file:
        if file.read(10).strip() != str(os.getpid()).encode():
            return False
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        return False
