"""Commands that decide what may be circulated, and that remove words permanently."""

from collections.abc import Collection

from elicitation_core.errors import InputError
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.privacy.erasure import Erasure
from shelf_workshop.workshop.state import roster
from shelf_workshop.workshop.words import digest


@command("facilitator", whole_workshop=True)
def settle_words(
    ctx: Context, keys: Collection[str], means_expert: bool, in_addenda: bool = False
) -> ev.WordsSettled:
    """Record whether an ambiguous word is an expert's name, and so must be masked.

    The keys are those of a `PossibleName`.
    """
    return ev.WordsSettled(keys=tuple(keys), means_expert=means_expert, in_addenda=in_addenda)


@command("facilitator")
def strike_out(
    ctx: Context,
    words: str,
    spared: Collection[str] = (),
    seen: str | None = None,
    files: Collection[str] | None = None,
) -> ev.TextStruck:
    """Permanently remove words, such as a patient's name, from all but the `spared` passages."""
    preview, files = ctx.erase(Erasure.of_words(words), seen, files)
    ctx.erasure = Erasure.of_words(words, spared)
    passages = sum(before not in spared for before, _ in preview.changes)
    if not (passages or files):
        raise InputError(
            "There is nothing to strike out: no selected passage or file contains "
            f"“{words.strip()}”."
        )
    return ev.TextStruck(passages=passages, files=files)


@command("facilitator")
def mark_confidential(ctx: Context, subject: str, confidential: bool) -> ev.MarkedConfidential:
    """Mark a quantity or a dataset's trial as confidential, or remove the mark."""
    if subject not in ctx.state.datasets:
        ctx.elicitation(subject)
    return ev.MarkedConfidential(id=subject, confidential=confidential)


@command("facilitator")
def scope_marking(ctx: Context, figures_only: bool) -> ev.MarkingScoped:
    """Choose whether a trial's confidential mark covers only its figures, or judgements too."""
    return ev.MarkingScoped(figures_only=figures_only)


@command("facilitator")
def clear_passages(ctx: Context, texts: Collection[str], public: bool = True) -> ev.PassagesCleared:
    """Clear passages of free text for publication in the redacted files, or withhold them.

    Each text must be worded exactly as it is in the record.
    """
    return ev.PassagesCleared(digests=tuple(map(digest, texts)), public=public)


@command("facilitator")
def relist_panel(ctx: Context) -> ev.PanelRelisted:
    """Let the record name the experts who joined after the meeting finished."""
    if not roster.latecomers(ctx.state):
        raise InputError("Nobody has joined since the meeting finished.")
    return ev.PanelRelisted()
