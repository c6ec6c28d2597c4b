"""`carnet skill`."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import click

from carnet.errors import CarnetError, Conflict, Invalid
from carnet.request import caller
from carnet.request.steps import safe_errors
from carnet.serve.records import moment
from carnet.skills import changes
from carnet.skills.changes import NeedsTrust, Saved
from carnet.skills.library import Library, audience, chosen_names
from carnet.skills.store import MANIFEST, TRUST_LEVELS, Revision, Skill
from carnet_cli import output
from carnet_cli.editing import find_editor, show_refusal
from carnet_cli.invocation import Invocation, command, group
from carnet_tui import editor
from carnet_tui.formats import count

_UNATTENDED_TRIES = 3
"""A script that stands in for an editor may never leave the text as it is."""

_trust_option = click.option(
    "--trust", type=click.Choice(TRUST_LEVELS), help="The highest level to allow. [default: the one it has]"
)


def _project_options(function: Callable[..., None]) -> Any:
    everywhere = click.option("--all-projects", is_flag=True, help="Make it a skill for all projects.")
    chosen = click.option(
        "--for",
        "chosen",
        multiple=True,
        metavar="PROJECT",
        help="Only for this project: a name or a path. Repeats.",
    )
    return chosen(everywhere(function))


@group("skill")
def skill_command(call: Invocation) -> None:
    """Keep skills, which `carnet run` hands to agents."""
    click.get_current_context().invoke(_list)


@command("add", under=skill_command)
@click.argument("path", type=click.Path(path_type=Path, readable=False))
@click.option("--name", default="", help="Its name. The same name replaces, as a new revision.")
@click.option("--description", default="", help="What it does, and when to use it.")
@_project_options
@_trust_option
def _add(
    call: Invocation,
    path: Path,
    name: str,
    description: str,
    chosen: Sequence[str],
    all_projects: bool,
    trust: str | None,
) -> None:
    """Add a skill from a markdown file, or a folder with a SKILL.md.

    A new skill is for all projects unless --for names some. Its files set its trust level, and a later
    revision may raise that only with --trust.
    """
    library = _library(call)
    if call.project and not all_projects:
        chosen = (*chosen, call.project)
    projects = _projects(call, library, chosen, all_projects)
    saved = changes.add(
        library,
        path,
        name=name,
        description=description,
        projects=projects if chosen or all_projects else "same",
        trust=trust,
    )
    if path.name == MANIFEST and any(each.name != MANIFEST for each in path.parent.iterdir()):
        output.warn(f"Only {MANIFEST} was taken. Give its folder to take the files beside it too.")
    _report(call, library, saved)


@command("list", under=skill_command)
@click.option("--removed", is_flag=True, help="The removed ones instead.")
def _list(call: Invocation, removed: bool) -> None:
    """List the skills. With --project, those that it gets."""
    library = _library(call)
    skills, names = [each for each in library.every() if each.removed == removed], library.project_names()
    for error in library.store.survey()[1].values():
        output.warn(str(error))
    if call.project:
        [wanted] = library.project_ids([call.project], call.cwd)
        skills = [each for each in skills if each.latest.projects is None or wanted in each.latest.projects]
    rows = [(each.name, *_facts(each.latest, names), each.latest.description) for each in skills]
    none = "No removed skills." if removed else "No skills. `carnet skill add FILE|FOLDER` adds one."
    call.report([_record(each.latest, names) for each in skills], *output.table(rows) or [none])


@command("show", under=skill_command)
@click.argument("name")
@click.argument("file", required=False)
@click.option("--revision", "number", type=int, metavar="N", help="As it was at that revision.")
@click.option("--history", is_flag=True, help="List its revisions, oldest first.")
def _show(call: Invocation, name: str, file: str | None, number: int | None, history: bool) -> None:
    """Show a skill's inventory and SKILL.md, or one FILE of it."""
    if history and (file or number is not None):
        raise click.UsageError("--history takes no FILE and no --revision.")
    library = _library(call)
    skill, names = library.named(name), library.project_names()
    if history:
        revisions = library.history(skill)
        rows = [
            (str(r.number), output.when(r.time), r.author, r.action, r.name, *_facts(r, names))
            for r in revisions
        ]
        call.report([_record(each, names) for each in revisions], *output.table(rows))
        return
    revision = skill.latest if number is None else library.revision(skill, number)
    text = library.text(skill, revision, file or MANIFEST)
    if text is None and not call.json:
        raise Invalid(f"{file} is not text.")
    lines = [] if file else _head(skill, revision, names)
    call.report({**_record(revision, names), "text": text}, *lines, (text or "").removesuffix("\n"))


@command("edit", under=skill_command)
@click.argument("name")
@click.argument("file", required=False)
@_project_options
@click.option("--rollback", type=int, metavar="N", help="Go back to that revision, even after `rm`.")
@_trust_option
def _edit(
    call: Invocation,
    name: str,
    file: str | None,
    chosen: Sequence[str],
    all_projects: bool,
    rollback: int | None,
    trust: str | None,
) -> None:
    """Edit a skill's text, choose its projects, or roll it back.

    SKILL.md, or FILE, opens in $VISUAL or $EDITOR; a new `name` there renames the skill. If the text is
    refused, the editor opens again on what you typed.
    """
    if bool(file) + bool(chosen or all_projects) + (rollback is not None) > 1:
        raise click.UsageError("Make one change at a time: a FILE, the projects, or --rollback.")
    library = _library(call)
    skill = library.named(name)
    if rollback is not None:
        saved = changes.roll_back(library, skill, rollback, trust=trust)
    elif chosen or all_projects:
        saved = changes.choose_projects(library, skill, _projects(call, library, chosen, all_projects))
    else:
        saved = _in_editor(call, library, skill, file or MANIFEST, trust)
    _report(call, library, saved)


@command("rm", under=skill_command, asks=True)
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
@click.option("--purge", is_flag=True, help="Erase them and their history for good.")
def _remove(call: Invocation, names: Sequence[str], purge: bool) -> None:
    """Stop handing out skills. Their history stays."""
    library = _library(call)
    skills = list(dict.fromkeys(map(library.named, names)))
    if purge:
        if os.isatty(0):
            call.confirm(f"Erase {count(len(skills), 'skill')} with all history? It cannot be undone.")
        changes.purge(library, skills)
        lines = [f"Erased {skill.name} and its history." for skill in skills]
    else:
        skills = [changes.remove(library, skill).skill for skill in skills]
        lines = [f"Removed {skill.name}. {changes.how_to_restore(skill)}" for skill in skills]
    call.report([{"name": skill.name} for skill in skills], *lines)


def _library(call: Invocation) -> Library:
    address = caller.session_address(call.home, os.environ)
    return Library(call.home, call.actor, project=address.project if address else None)


def _projects(call: Invocation, library: Library, chosen: Sequence[str], every: bool) -> changes.Projects:
    if chosen and every:
        raise click.UsageError("Give either --for or --all-projects.")
    return library.project_ids(chosen, call.cwd) if chosen else None


def _in_editor(call: Invocation, library: Library, skill: Skill, path: str, trust: str | None) -> Saved:
    text = changes.text_to_edit(library, skill, path)
    program = find_editor()
    original, tries = text, 0
    refusal: CarnetError | None = None
    try:
        while call.at_terminal or (tries := tries + 1) <= _UNATTENDED_TRIES:
            with safe_errors(call.home):
                edited = editor.run(text, program, changes.drafts_folder(library), PurePosixPath(path).name)
            unchanged, text = edited.text == text, edited.text
            if edited.failed:
                raise refusal or Invalid("The editor ended with an error, so nothing was saved.")
            if unchanged:
                break
            try:
                return _save_typed(call, library, skill, path, text, trust)
            except (Conflict, NeedsTrust):
                raise
            except CarnetError as error:
                refusal = error
            if call.at_terminal:
                show_refusal(refusal)
        if refusal:
            raise refusal
    except CarnetError as error:
        raise error if text == original else _with_text_kept(library, skill, text, error) from None
    except KeyboardInterrupt:
        raise _with_text_kept(library, skill, text, Invalid("Nothing was saved.")) from None
    return Saved(skill, changed=False)


def _save_typed(
    call: Invocation, library: Library, skill: Skill, path: str, text: str, trust: str | None
) -> Saved:
    """Save the text. On a conflict, or if it needs more trust, ask a person at a terminal and try again."""
    while True:
        try:
            return changes.edit(library, skill, path, text, trust=trust)
        except (Conflict, NeedsTrust) as error:
            what = "Save your text over theirs" if isinstance(error, Conflict) else "Raise the level"
            # Not `--yes`, which scripts pass to everything: a level is never raised unseen.
            if not (os.isatty(0) and replace(call, yes=False).agrees(f"Refused: {error.reason}. {what}?")):
                raise
            if isinstance(error, NeedsTrust):
                trust = error.level
            else:
                skill = changes.current(library, skill)


def _with_text_kept(library: Library, skill: Skill, text: str, refusal: CarnetError) -> CarnetError:
    try:
        path = changes.keep_draft(library, skill, text)
    except CarnetError:  # It cannot be screened or cannot be written, so it goes back to who typed it.
        output.warn(text)
        return Invalid(f"{refusal}\nYour text could not be kept, so it is printed above.")
    return Invalid(f"{refusal}\nYour text is kept, without any secret, in {path}")


def _report(call: Invocation, library: Library, saved: Saved) -> None:
    latest, names = saved.skill.latest, library.project_names()
    trust, files, projects = _facts(latest, names)
    call.report(_record(latest, names), f"{saved}: {files}, trust level {trust}, for {projects}.")


def _facts(revision: Revision, names: Mapping[str, str]) -> tuple[str, str, str]:
    return revision.trust, count(len(revision.files), "file"), audience(revision, names)


def _head(skill: Skill, revision: Revision, names: Mapping[str, str]) -> list[str]:
    files = [
        (f"  {file.path}", f"{file.size:>9,} B", file.sha256[:12], "executable" if file.executable else "")
        for file in revision.files
    ]
    return [
        f"{revision.name}, revision {revision.number}, by {revision.author} on {output.when(revision.time)}",
        f"Trust level {revision.trust}, for {audience(revision, names)}.",
        *([f"It has been removed. {changes.how_to_restore(skill)}"] if skill.removed else []),
        *(["A stored secret has been erased from it."] if revision.erased else []),
        *output.table(files),
        "",
    ]


def _record(revision: Revision, names: Mapping[str, str]) -> dict[str, object]:
    return {
        "name": revision.name,
        "description": revision.description,
        "revision": revision.number,
        "author": revision.author,
        "time": moment(revision.time),
        "action": revision.action,
        "trust": revision.trust,
        "projects": chosen_names(revision, names),
        "files": revision.files,
    }
