"""Running a command as a session, with the terminal, signals and exit status that it would have had alone."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from carnet import programs
from carnet.agents.chats import run_records
from carnet.agents.setup import register
from carnet.errors import Busy, CarnetError, DiskError, ScreenUnavailable
from carnet.gate.secrets import environment as secret_variables
from carnet.hooks.listener import Listener
from carnet.notebook import sessions
from carnet.notebook.book import Book
from carnet.programs import command_line
from carnet.programs.model import Launch, Naming, Wiring
from carnet.request.steps import request
from carnet.skills import install
from carnet.sources import reserved_inboxes
from carnet.store import disk
from carnet.store.chat_model import Run
from carnet.store.faults import translated_errors
from carnet.store.home import HOME_VARIABLE, INBOX_VARIABLE, VIEW_VARIABLE
from carnet.store.model import Session
from carnet.sync import sync
from carnet.watch import Watcher

_FROM_TERMINAL = {signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP, signal.SIGWINCH}
_PASSED_ON = _FROM_TERMINAL | {signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2}
_HANDLED = _PASSED_ON | {signal.SIGCHLD}
_PYTHON_IGNORES = (signal.SIGPIPE, signal.SIGXFSZ)
_ABOUT_ITSELF = ("--help", "-h", "--version", "-v", "-V")


class CannotStart(CarnetError):
    def __init__(self, program: str, error: OSError) -> None:
        missing = isinstance(error, FileNotFoundError)
        super().__init__(f"Cannot run {program!r}: {'command not found' if missing else error.strerror}.")
        self.status = 127 if missing else 126


@dataclass(frozen=True)
class Finished:
    status: int
    session: Session
    problems: tuple[str, ...] = ()


def run(
    book: Book,
    command: Sequence[str],
    label: str | None,
    environ: Mapping[str, str],
    tell: Callable[[str], None],
    conversation: str = "",
    *,
    review: bool = False,
) -> Finished:
    """Sync while the command lives, and once more when it ends. Call it from the main thread.

    `tell` hears, before the command starts, of anything that a known agent goes without.
    `conversation` is the one that the command resumes. With `review`, its changes wait in Pending.
    """
    program = programs.recognise(command[0])
    label = label or (program.label if program else sessions.label_from(command[0]))
    folder = Path.cwd()
    secret_variables.refuse_values_of(environ)
    session = sessions.new(book, label, pid=os.getpid(), review=review)
    is_recorded = _begin(book, session, tell)
    environment = {**environ, **sessions.variables(book, session)}
    if HOME_VARIABLE in environment:
        environment[HOME_VARIABLE] = str(book.home.root)
    with (
        _signals_held(),
        _wired(book, session, command, environment) as (wiring, naming),
        Listener(book, session) as listener,
        ExitStack() as reservation,
    ):
        reservation.enter_context(reserved_inboxes.reserved(book.layout.inbox(session.id)))
        if wiring.notice:
            tell(wiring.notice)
        try:
            pid = _spawn(
                [command[0], *wiring.options, *naming.options, *command[1:]],
                {**environment, **wiring.variables},
            )
        except CarnetError:
            if is_recorded:
                sessions.end(book, session)
            raise

        is_followed = False

        def follow(book: Book, _: object = None) -> None:
            """Tie the session to the command's process. After a fault, each pass tries again."""
            nonlocal is_followed
            if is_followed:
                return
            # No fault of the notebook's may cost the agent its run.
            with suppress(CarnetError), book.lock_timeout(disk.SHORT_LOCK_TIMEOUT), book.writing():
                sessions.follow(book, session, pid)
                if program:
                    chosen = {name: environ[name] for name in program.chats.variables if name in environ}
                    path = str(Path(command[0]).absolute()) if "/" in command[0] else command[0]
                    begun = Run(session.id, program.label, path, folder, chosen)
                    run_records.begin(book, begun, conversation or naming.conversation)
            with suppress(CarnetError), translated_errors():
                recorded = book.ledger.sessions.get(session.id)
                is_followed = recorded is not None and recorded.pid == pid

        follow(book)
        with suppress(ScreenUnavailable):
            if not secret_variables.has_values():
                reservation.close()
        with Watcher(book, follow, stands_by=True) as watcher:
            status = _wait(pid, watcher.paused)
        try:
            with translated_errors(), book.lock_timeout(disk.SHORT_LOCK_TIMEOUT):
                problems = sync(book, wait=2).problems
                problems += run_records.catch_up(book, environ, session.id)
        except CarnetError as error:
            problems = [str(error)]
    return Finished(status, session, tuple(dict.fromkeys([*problems, *listener.problems])))


def _begin(book: Book, session: Session, tell: Callable[[str], None]) -> bool:
    """Record the session and make its view. Says whether it could; the command starts either way."""
    try:
        with book.lock_timeout(disk.SHORT_LOCK_TIMEOUT), request(book, tell, writes=True, sync=False):
            sessions.record(book, session)
    except (Busy, DiskError) as error:
        tell(f"The command starts, but its notes cannot be saved yet. {error}")
        with suppress(OSError):
            sessions.make_inbox(book, session)
        return False
    return True


@contextmanager
def _wired(
    book: Book, session: Session, command: Sequence[str], environ: Mapping[str, str]
) -> Iterator[tuple[Wiring, Naming]]:
    """What a known agent is given besides the variables. Its files go when the run ends."""
    program = programs.recognise(command[0])
    if program is None or (len(command) == 2 and command[1] in _ABOUT_ITSELF):
        yield Wiring(), Naming()
        return
    place = ("--home", str(book.home.root), "--project", book.project.id)
    handover = install.prepare(book.home, book.project.id, program, environ)
    launch = Launch(
        program=command[0],
        arguments=tuple(command[1:]),
        environ=environ,
        folder=book.layout.scratch / session.id,
        view=Path(environ[VIEW_VARIABLE]),
        views=book.layout.views,
        inbox=book.layout.inbox(session.id),
        server=command_line.carnet(*place, command_line.SERVER, "--session", session.id),
        hook=command_line.carnet(*place, command_line.HOOK, program.label, "--session", session.id),
        registered=register.Registration(program, book.home, environ).serves,
        skills=handover.folders,
    )
    try:
        wiring, naming = program.wire(launch), program.chats.name(launch)
    except OSError as error:
        naming = Naming()
        cause = f"{error.filename or launch.folder}: {error.strerror}"
        wiring = Wiring(
            notice=f"{program.title} gets only the two variables, as it cannot be wired: {cause}."
        )
    try:
        yield replace(wiring, notice=f"{wiring.notice} {handover.notice}".strip()), naming
    finally:
        with suppress(OSError):
            disk.remove(launch.folder)


def run_without_memory(command: Sequence[str], environ: Mapping[str, str]) -> int:
    environment = {key: value for key, value in environ.items() if key not in (VIEW_VARIABLE, INBOX_VARIABLE)}
    with _signals_held():
        return _wait(_spawn(command, environment), nullcontext)


@contextmanager
def _signals_held() -> Iterator[None]:
    """Block the signals, in this thread and in those that it starts, so that `_wait` takes each in turn."""
    handler = signal.signal(signal.SIGCHLD, lambda *_: None)  # Some systems discard it by default.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _HANDLED)
    try:
        yield
    finally:
        for number in signal.sigpending() & _PASSED_ON:  # They came too late for the command.
            signal.sigwait([number])
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
        signal.signal(signal.SIGCHLD, handler)


def _spawn(command: Sequence[str], environment: Mapping[str, str]) -> int:
    try:
        return os.posix_spawnp(
            command[0], list(command), environment, setsigmask=(), setsigdef=_PYTHON_IGNORES
        )
    except OSError as error:
        raise CannotStart(command[0], error) from None


def _wait(pid: int, paused: Callable[[], AbstractContextManager[None]]) -> int:
    threading.Thread(target=_signal_its_end, args=(pid, threading.get_ident()), daemon=True).start()
    while True:
        ended, status = os.waitpid(pid, os.WNOHANG | os.WUNTRACED)
        if ended and os.WIFSTOPPED(status):
            # The shell is waiting on us, not on the command: stop with it, and wake it when we are woken.
            if _in_foreground():
                with paused():
                    os.kill(os.getpid(), signal.SIGSTOP)
                os.kill(pid, signal.SIGCONT)
        elif ended:
            code = os.waitstatus_to_exitcode(status)
            return code if code >= 0 else 128 - code
        else:
            number, from_terminal = _next_signal()
            # The terminal signals the whole process group, so the command has had that one already.
            if number in _PASSED_ON and not from_terminal:
                os.kill(pid, number)


def _signal_its_end(pid: int, thread: int) -> None:
    """The system's own SIGCHLD may go to a thread that was started before the signals were held."""
    if sys.platform == "linux":
        with suppress(ChildProcessError):  # `_wait` has seen the end already.
            os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
            signal.pthread_kill(thread, signal.SIGCHLD)


def _next_signal() -> tuple[int, bool]:
    if sys.platform == "linux":
        info = signal.sigwaitinfo(_HANDLED)
        return info.si_signo, info.si_signo in _FROM_TERMINAL and info.si_code > 0
    number = signal.sigwait(_HANDLED)
    return number, number in _FROM_TERMINAL and _in_foreground()


def _in_foreground() -> bool:
    for descriptor in range(3):
        with suppress(OSError):
            return os.tcgetpgrp(descriptor) == os.getpgrp()
    return False
