"""Implements `shelf-workshop report`, which writes one file from a saved workshop."""

import io
from dataclasses import dataclass
from pathlib import Path

from elicitation_core.errors import InputError
from shelf_workshop.documents import economic_workbook, editions
from shelf_workshop.documents.editions import FORMATS, WRITERS, Edition
from shelf_workshop.documents.exports.options import USUAL_DRAWS, curve_request
from shelf_workshop.workshop.privacy.dossier_text import dossier_secrecy
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.privacy.visibility import shared_view, view_for
from shelf_workshop.workshop.queries.modelling import Analyses
from shelf_workshop.workshop.service.live import circulated_curves, house_style
from shelf_workshop.workshop.service.store import SavedWorkshop, read_saved, session_in

_USUAL = {".pptx": "slides", ".zip": "figures"}
_WORKBOOK = ".xlsx"


def _either(options: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(options[:-1]), options[-1]]))


@dataclass(frozen=True)
class ReportRequest:
    """The command's arguments and options."""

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

    def carry_out(self) -> bool:
        """Write the requested file, and return whether its source has anything confidential."""
        if self._suffix == _WORKBOOK:
            content, is_confidential = self._workbook()
        else:
            edition = self._edition()
            content, is_confidential = edition.write(), edition.is_confidential
        try:
            self.output.write_bytes(content)
        except OSError as error:
            raise InputError(f"{self.output} cannot be written: {error.strerror}.") from None
        return is_confidential

    @property
    def can_be_redacted(self) -> bool:
        """Return whether this kind of file has a redacted copy."""
        return self._suffix != _WORKBOOK

    def _workbook(self) -> tuple[bytes, bool]:
        """Return the economic model's workbook, and whether it is confidential."""
        if self.redact:
            raise InputError(
                "The workbook has no redacted copy, because its curves could be used to recover "
                "the trial's results. Leave out --redacted."
            )
        options = {"--short": self.short, "--dossier": self.dossier, "--template": self.template}
        if given := [option for option, value in options.items() if value]:
            raise InputError(
                f"A name that ends in {_WORKBOOK} asks for the economic model's workbook, which "
                f"does not take {_either(given)}."
            )
        saved = read_saved(self.source)
        if not isinstance(saved, SavedWorkshop):
            raise InputError(
                f"{self.source.name} does not contain the patient-level data that the workbook "
                "needs. Give a backup or the workshop's folder instead."
            )
        session = session_in(saved, self.addendum)
        curves = circulated_curves(saved.state, session, Analyses())
        request = curve_request(curves, {"n": str(USUAL_DRAWS)}).labelled(session)
        try:
            economic_workbook.check(request)
        except InputError as error:
            raise InputError(
                f"{error} To choose the cycle and the number of draws, download the workbook from "
                "the console's “Model” section."
            ) from None
        economic_workbook.write(request, content := io.BytesIO(), lambda _: None)
        return content.getvalue(), bool(session.confidential)

    def _edition(self) -> Edition:
        """Return the document that is asked for, ready to be written."""
        # The options are checked first, since a workshop can be slow to read.
        name, template = self._name(self.addendum is not None), self._given_style()
        saved = read_saved(self.source)
        if isinstance(saved, SavedWorkshop):
            template = template or house_style(saved.state, self._suffix, saved.attachment)
        if self.dossier:
            return self._dossier(name, saved, template)
        session = session_in(saved, self.addendum)
        name = self._name(session.addendum is not None)
        return editions.of_session(name, session, self.redact, template)

    def _name(self, is_addendum: bool) -> str:
        """Return the standard name of the document that is asked for, such as record.docx."""
        if self._suffix not in WRITERS:
            raise InputError(f"The output's name must end in {_either([*WRITERS, _WORKBOOK])}.")
        flags = {"report": self.short, "dossier": self.dossier, "addendum": is_addendum}
        asked = [document for document, is_asked in flags.items() if is_asked]
        if len(asked) > 1:
            raise InputError(
                f"You have asked for both the {asked[0]} and the {asked[1]}. Give only one of "
                "--short, --dossier and --addendum. Giving an addendum.json counts as --addendum."
            )
        document = asked[0] if asked else _USUAL.get(self._suffix, "record")
        if self._suffix not in FORMATS[document]:
            raise InputError(
                f"The {document} cannot be written as {self._suffix}. End the output's name in "
                f"{_either(list(FORMATS[document]))}."
            )
        return document + self._suffix

    def _given_style(self) -> bytes | None:
        """Return the house style given with --template, without its content, if there is one."""
        if self.template is None:
            return None
        from shelf_workshop.documents import house_styles  # Slow to import.

        suffix = house_styles.styled_by(self.template.name)
        if suffix != self._suffix:
            raise InputError(
                f"{self.template.name} is a house style for {suffix} files, not {self._suffix}. "
                f"Leave out --template, or end the output's name in {suffix}."
            )
        if self.template.resolve() == self.output.resolve():
            raise InputError("That would overwrite the house style. Give the output another name.")
        try:
            content = self.template.read_bytes()
        except OSError as error:
            raise InputError(f"{self.template} cannot be read: {error.strerror}.") from None
        return house_styles.CLEANERS[suffix](content)

    def _dossier(
        self, name: str, saved: SavedWorkshop | Session, template: bytes | None
    ) -> Edition:
        if not isinstance(saved, SavedWorkshop):
            raise InputError(
                f"{self.source.name} does not contain the dossier. Give a backup or the "
                "workshop's folder instead."
            )
        state = saved.state
        view = view_for(state, "recorder", "recorder", shared_view(state))
        return editions.of_view(
            name, view, dossier_secrecy(state), self.redact, template, saved.attachment
        )
