"""What `shelf-workshop report` does: one file, from a workshop that is not being served."""

from dataclasses import dataclass
from pathlib import Path

from elicitation_core.errors import InputError
from shelf_workshop.documents import editions, house_styles
from shelf_workshop.documents.editions import FORMATS, WRITERS, Edition
from shelf_workshop.workshop.privacy.dossier_text import dossier_secrecy
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.privacy.visibility import room, view_for
from shelf_workshop.workshop.service.live import house_style
from shelf_workshop.workshop.service.store import Saved, read_saved, session_in

_USUAL = {".pptx": "slides", ".zip": "figures"}


def _either(options: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(options[:-1]), options[-1]]))


@dataclass(frozen=True)
class Request:
    source: Path
    output: Path
    short: bool
    dossier: bool
    addendum: int | None
    template: Path | None
    redact: bool

    @property
    def _suffix(self) -> str:
        return self.output.suffix.lower()

    def carry_out(self) -> Edition:
        # The options are checked first, since a workshop can be slow to read.
        name, template = self._name(self.addendum is not None), self._given_style()
        saved = read_saved(self.source)
        if isinstance(saved, Saved):
            template = template or house_style(saved.state, self._suffix, saved.attachment)
        if self.dossier:
            edition = self._dossier(name, saved, template)
        else:
            session = session_in(saved, self.addendum)
            name = self._name(session.addendum is not None)
            edition = editions.of_session(name, session, self.redact, template)
        content = edition.write()
        try:
            self.output.write_bytes(content)
        except OSError as error:
            raise InputError(f"{self.output} cannot be written: {error.strerror}.") from None
        return edition

    def _name(self, is_addendum: bool) -> str:
        """Which of the editions' files is asked for."""
        if self._suffix not in WRITERS:
            raise InputError(f"The output's name must end in {_either(list(WRITERS))}.")
        flags = {"report": self.short, "dossier": self.dossier, "addendum": is_addendum}
        asked = [document for document, is_asked in flags.items() if is_asked]
        if len(asked) > 1:
            raise InputError(
                f"That asks for both the {asked[0]} and the {asked[1]}. Give only one of --short, "
                "--dossier and --addendum, for which an addendum.json also stands."
            )
        document = asked[0] if asked else _USUAL.get(self._suffix, "record")
        if self._suffix not in FORMATS[document]:
            raise InputError(
                f"The {document} cannot be written as {self._suffix}. End the output's name in "
                f"{_either(list(FORMATS[document]))}."
            )
        return document + self._suffix

    def _given_style(self) -> bytes | None:
        if self.template is None:
            return None
        suffix = house_styles.styled_by(self.template.name)
        if suffix != self._suffix:
            raise InputError(
                f"{self.template.name} is a house style for {suffix} files, not {self._suffix}. "
                f"Leave out --template, or end the output's name in {suffix}."
            )
        if self.template.resolve() == self.output.resolve():
            raise InputError("That would write over the house style. Give the output another name.")
        try:
            content = self.template.read_bytes()
        except OSError as error:
            raise InputError(f"{self.template} cannot be read: {error.strerror}.") from None
        return house_styles.CLEANERS[suffix](content)

    def _dossier(self, name: str, saved: Saved | Session, template: bytes | None) -> Edition:
        if not isinstance(saved, Saved):
            raise InputError(
                f"{self.source.name} does not hold the dossier. Give a backup or the workshop's "
                "folder."
            )
        state = saved.state
        view = view_for(state, "recorder", "recorder", room(state))
        return editions.of_view(
            name, view, dossier_secrecy(state), self.redact, template, saved.attachment
        )
