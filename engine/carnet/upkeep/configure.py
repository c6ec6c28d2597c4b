"""Changing a setting. A retention rule first shows what it would take, and runs when it is saved."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from carnet.errors import SecretFound
from carnet.notebook.book import Book
from carnet.store import project_setup, projects, settings
from carnet.upkeep import retention
from carnet.upkeep.retention import Plan


def preview(book: Book, key: str, value: Any) -> Plan:
    if key not in settings.RETENTION or not value:
        return Plan()
    return retention.plan(book, replace(book.project.settings, **{key: value}), book.clock())


def rename(book: Book, name: str) -> None:
    """A project's name heads every view, so it passes the screen."""
    if hit := book.screen.check(name):
        raise SecretFound(hit.rule, None, "name")
    book.project = project_setup.rename(book.home, book.project.id, name)


def save(book: Book, key: str, value: Any, previewed: Plan) -> Plan:
    """Returns what was taken, which is never more than was previewed."""
    book.require_person("change settings")
    book.project = projects.configure(book.home, book.project.id, **{key: value})
    return retention.carry_out(book, previewed, book.actor)
