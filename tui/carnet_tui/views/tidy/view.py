"""The Tidy view: what needs a person, the most harmful first, each item beside its evidence."""

from __future__ import annotations

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from carnet.notebook.filters import MOST_TRASHED_UNASKED
from carnet.notes.model import Note
from carnet.tidy.model import KINDS, Answer, Suggestion
from carnet_tui.actions import Action, available_actions, declare, key_label
from carnet_tui.dialogs import Confirm
from carnet_tui.formats import count
from carnet_tui.rich_formats import listed, paragraphs
from carnet_tui.sanitize import shown
from carnet_tui.state import State
from carnet_tui.theme import SIGNS
from carnet_tui.views.base import View
from carnet_tui.views.tidy import words
from carnet_tui.views.tidy.answers import Answers
from carnet_tui.views.tidy.evidence import COMPARED, places_shown
from carnet_tui.views.tidy.evidence_pane import EvidencePane
from carnet_tui.widgets.item_list import ItemList
from carnet_tui.widgets.label import Label, set_titles
from carnet_tui.widgets.split import Split

_BESIDE_TARGET, _SHORTEST_TARGET = 66, 14
"""The cells that the footer needs for all but the name after "point it at", and the fewest for that name."""
_UNDO_RANK = 9
"""The answers come before it in the footer."""


class TidyView(View):
    LEGEND = ((Content.styled(SIGNS.mark, "bold $accent"), "Marked"),)
    BINDINGS = declare(
        "tidy",
        "Tidy",
        Action(
            "keep_left",
            "less_than_sign",
            "Keep the left note only",
            "keep left",
            6,
            "answer('keep', 0)",
            id="twins.keep_first",
        ),
        Action(
            "keep_right",
            "greater_than_sign",
            "Keep the right note only",
            "keep right",
            6,
            "answer('keep', 1)",
            id="twins.keep_second",
        ),
        Action("merge", "m", "Merge them into the chosen note", "merge", 6, "answer('merge')"),
        Action("confirm", "c", "Confirm that it still holds", "confirm", 6, "answer('confirm')"),
        Action("put_back", "b", "Put it back as it was", "put back", 6, "answer('put back')"),
        Action("point", "p", "Point the link at the likeliest note", "point it", 6, "answer('point')"),
        Action("cut", "X", "Cut the possible secret out of the note", "cut it out", 6, "answer('cut')"),
        Action("write", "w", "Write the missing note", "write it", 7, "answer('write')"),
        Action("edit", "e", "Edit the note", "edit", 7, "answer('edit')"),
        Action("new_path", "n", "Take the new path", "take the new path", 7, "answer('new path')"),
        Action("unlink", "x", "Leave the link's words, without the link", "unlink", 7, "answer('unlink')"),
        Action("trash", "d", "Move the note to the trash", "trash", 7, "answer('trash')"),
        Action("dismiss", "s", "Leave it as it is, until a note changes", "dismiss", 8, "answer('dismiss')"),
        Action("undo", "u", "Undo the last answer", "undo", _UNDO_RANK),
        Action("choose_next", "l,right", "Choose the next note of these", "choose a note", 21, "choose(1)"),
        Action("choose_previous", "h,left", "Choose the previous note of these", call="choose(-1)"),
        Action("mark_kind", "a", "Mark all of this kind, or none", "mark kind", 26),
        Action("next_kind", "right_square_bracket", "Go to the next kind", "next kind", 30, "kind(1)"),
        Action("previous_kind", "left_square_bracket", "Go to the previous kind", call="kind(-1)"),
        Action("scroll_down", "J", "Scroll the evidence down", "scroll", 31, "page(1)", id="twins.down"),
        Action("scroll_up", "K", "Scroll the evidence up", call="page(-1)", id="twins.up"),
        Action("read", "r", "Open the note in Notes"),
    )

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        # Once the view is mounted, a change of class restyles all that is in it.
        self.set_class(not self.app.suggestions.items, "-empty", update=False)
        self.rows: ItemList[Suggestion] = ItemList(
            lambda suggestion: suggestion.id,
            self._row,
            moved=self._moved,
            opened=lambda _: self.split.turn(second=True),
            marked=self._describe,
            verb="read",
        )
        self.evidence = EvidencePane()
        self._notice = Label(classes="notice")
        self._listing = Vertical(self.rows, self._notice, classes="pane listing")
        self.split = Split(
            self._listing,
            self.evidence,
        )
        self._answers = Answers(self.app, self._answered, lambda: self.post_message(self.Remarked()))
        self._chosen: dict[str, int] = {}
        """By suggestion, the place of the note that an edit or a merge is for, if it is not the first."""
        self._outdated: Suggestion | None = None
        """One that went while the cursor was on it. It stays listed, so that the next key hits no other."""

    def compose(self) -> ComposeResult:
        yield self.split

    def enter(self) -> None:
        self.split.turn(second=False)
        self.app.suggestions.look_first()
        self._list(self.app.suggestions.items)

    def tick(self) -> None:
        """Read again, since a dismissal from another terminal changes no note."""
        if self.app.suggestions.is_read:
            self.app.suggestions.read()

    def follow(self, state: State) -> None:
        """The app has the suggestions read again when the notes change."""

    def show_suggestions(self) -> None:
        items, current = list(self.app.suggestions.items), self.rows.current
        self._outdated = None
        if current and items and all(each.id != current.id for each in items):
            self._outdated, place = current, self.rows.listed.index(current)
            earlier = {each.id for each in self.rows.listed[:place]}
            items.insert(
                max((at + 1 for at, each in enumerate(items) if each.id in earlier), default=0), current
            )
            items.sort(key=lambda each: KINDS.index(each.kind))
        self._list(items)

    def remark(self) -> Content:
        marks = len(self.rows.marks)
        marked = Content.styled(f"{SIGNS.mark} {marks:,} marked  " if marks else "", "bold $accent")
        return marked + shown(self._answers.said, "$success")

    def _list(self, items: Sequence[Suggestion], go_to: Suggestion | None = None) -> None:
        lines = words.under_headings(items)
        if lines != self.rows.items:
            self.rows.show(lines)
        if self.wanted and self.app.suggestions.is_read:
            go_to, self.wanted = self._find(self.wanted, items), None
        if go_to:
            self.rows.go_to(go_to.id)
        self.set_class(not items, "-empty")
        if not items:
            self._notice.show(words.notice(self.app.suggestions))
            if self.split.turned and self.display:
                self.split.turn(second=False)
        waiting = len(self.app.suggestions.items)
        more = "" if self.app.suggestions.is_read else ", looking for more"
        set_titles(self._listing, f"{waiting:,} to settle{more}" if waiting else "Tidy")
        self._show_current()

    def reveal(self, target: str) -> None:
        """`target` is a kind, or the id of a note whose conflicts and duplicates are wanted."""
        super().reveal(target)
        self._list(self.app.suggestions.items)

    def _find(self, target: str, items: Sequence[Suggestion]) -> Suggestion | None:
        for each in items:
            is_compared = each.kind in COMPARED and any(note.id == target for note in each.notes)
            if each.kind == target or is_compared:
                return each
        if items:
            what = "Nothing of that kind" if target in KINDS else "No conflict or duplicate of that note"
            self.app.say(f"{what} waits in Tidy.")
        return None

    def _answered(self, go_to: Suggestion | None) -> None:
        self.app.suggestions.hold()
        self._outdated = None
        self._list(self.app.suggestions.items, go_to)

    def _row(self, suggestion: Suggestion, width: int) -> Content:
        line = words.row(suggestion, width, self.worker.clock())
        return line.stylize("strike $muted") if suggestion is self._outdated else line

    def _moved(self) -> None:
        self.app.suggestions.hold()
        self._show_current()

    def _show_current(self) -> None:
        if current := self.rows.current:
            self.evidence.show(
                current, self._chosen.get(current.id, 0), applies=current is not self._outdated
            )
        self._describe()

    def _describe(self) -> None:
        self.refresh_bindings()
        self.post_message(self.Remarked())
        offers = [o for o in available_actions(self.screen) if o.node is self and o.action.rank < _UNDO_RANK]
        self.evidence.show_answers(
            [(key_label(each.keys[0]), self._worded(each.action)) for each in offers if each.keys]
        )

    def _taking(self, answer: object) -> list[Suggestion]:
        """The marked suggestions that take this answer, or else the current one. Typing is for one only."""
        if answer in ("edit", "write") and self.rows.marks:
            return []
        return [each for each in self.rows.targets if answer in each.answers]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        current = self.rows.current
        match action:
            case "answer":
                return bool(self._taking(parameters[0]))
            case "undo":
                return self._answers.can_undo
            case "choose":
                return bool(current and current.notes[1:])
        return current is not None

    def hint_for(self, action: Action) -> str:
        """A narrow screen lists an item's answers under its evidence, and not in the footer."""
        is_listed = self.screen.has_class("-narrow") and action.rank < _UNDO_RANK and not self.rows.marks
        return "" if is_listed else self._worded(action)

    def _worded(self, action: Action) -> str:
        """An answer is worded for the current suggestion, or says how many of the marked ones it is for."""
        taking = self._taking("keep" if action.name.startswith("keep") else action.name.replace("_", " "))
        hint = action.hint
        if action.name == "dismiss" and len(said := {words.WORDS[e.kind].dismissal for e in taking}) == 1:
            hint = said.pop()
        if taking and self.rows.marks:
            hint = (
                hint.replace("left", "oldest").replace("right", "newest") if "keep" in action.name else hint
            )
            return f"{hint} ({len(taking):,})"
        if action.name == "point" and taking and taking[0].likeliest:
            room = max(_SHORTEST_TARGET, self.app.size.width - _BESIDE_TARGET - len("  u undo"))
            name = shown(taking[0].likeliest.name).truncate(room, ellipsis=True)
            return f"point it at {name.plain}"
        return hint

    def action_answer(self, answer: Answer, side: int | None = None) -> None:
        taking = self._taking(answer)
        if self.rows.marks:
            self._answer_marked(answer, [each for each in taking if each is not self._outdated], side)
        elif (current := taking[0]) is self._outdated:
            self._answered(None)
        elif answer == "edit":
            self._answers.edit(current, self._note_for(current, side))
        elif answer == "write":
            self._answers.write(current)
        elif answer == "merge":
            self._answers.merge(current, self._note_for(current, side))
        else:
            self._give(answer, [(current, self._note_for(current, side))])

    def _note_for(self, suggestion: Suggestion, side: int | None) -> Note:
        """The note on that side, or else the chosen one."""
        chosen = self._chosen.get(suggestion.id, 0)
        return suggestion.notes[chosen if side is None else places_shown(suggestion, chosen)[side]]

    def _answer_marked(self, answer: Answer, taking: Sequence[Suggestion], side: int | None) -> None:
        if taking:
            self._give(answer, [(each, each.notes[-1 if side else 0]) for each in taking])

    def _give(self, answer: Answer, given: Sequence[tuple[Suggestion, Note]]) -> None:
        def give() -> None:
            answered = {suggestion.id for suggestion, _ in given}
            self.rows.set_marks(each.id for each in self.rows.marks if each.id not in answered)
            self._answers.give(answer, given)

        going = {
            note.id: (note.name, words.WORDS[suggestion.kind].heading.lower())
            for suggestion, keep in given
            for note in suggestion.notes
            if answer == "trash" or (answer in ("keep", "merge") and note is not keep)
        }
        if len(going) <= MOST_TRASHED_UNASKED:
            give()
            return
        notes = count(len(going), "note")
        body = paragraphs("It can be undone.", listed(f"Moves {notes} to the trash:", going.values()))
        self.app.open_dialog(Confirm(f"Trash {notes}?", body, give, verb="trash"))

    def action_undo(self) -> None:
        self._answers.undo()

    def action_choose(self, step: int) -> None:
        if current := self.rows.current:
            self._chosen[current.id] = (self._chosen.get(current.id, 0) + step) % len(current.notes)
            self._show_current()

    def action_mark_kind(self) -> None:
        if current := self.rows.current:
            kind = {each.id for each in self.rows.listed if each.kind == current.kind}
            marks = {each.id for each in self.rows.marks}
            self.rows.set_marks(marks - kind if kind <= marks else marks | kind)

    def action_kind(self, step: int) -> None:
        if current := self.rows.current:
            firsts = {each.kind: each for each in reversed(self.rows.listed)}
            kinds = [kind for kind in KINDS if kind in firsts]
            self.rows.go_to(firsts[kinds[(kinds.index(current.kind) + step) % len(kinds)]].id)

    def action_page(self, pages: int) -> None:
        self.evidence.sides.scroll_both(pages=pages)

    def action_read(self) -> None:
        if current := self.rows.current:
            self.app.show_note(self._note_for(current, None).id)
