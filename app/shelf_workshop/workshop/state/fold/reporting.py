"""Folds the events that come after the meeting."""

from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.events import Entry
from shelf_workshop.workshop.meeting.seats import STANDING
from shelf_workshop.workshop.questions.datasets import by_trial
from shelf_workshop.workshop.state import roster
from shelf_workshop.workshop.state.approval import content_digest
from shelf_workshop.workshop.state.fold.base import depart, fold
from shelf_workshop.workshop.state.parts import ChecklistAnswer, Review
from shelf_workshop.workshop.state.state import State


@fold.register
def _(event: ev.CurvesUploaded, state: State, entry: Entry) -> None:
    state.own_curves[event.id] = event


@fold.register
def _(event: ev.CurvesRemoved, state: State, entry: Entry) -> None:
    state.own_curves.pop(event.id, None)


@fold.register
def _(event: ev.ModelsChosen, state: State, entry: Entry) -> None:
    for each in event.choices:
        state.elicitations[each.quantity].choices[each.view] = each.choice
    state.reporting.results = event.results


@fold.register
def _(event: ev.Vouched, state: State, entry: Entry) -> None:
    state.reporting.assurances[event.item] = ChecklistAnswer(status=event.status, text=event.text)


@fold.register
def _(event: ev.MarkedConfidential, state: State, entry: Entry) -> None:
    if event.confidential and event.id not in state.privacy.confidential:
        # What was safe to publish may quote what is now marked.
        state.privacy.public.clear()
    if event.confidential:
        state.privacy.confidential.add(event.id)
    else:
        state.privacy.confidential.discard(event.id)


@fold.register
def _(event: ev.MarkingScoped, state: State, entry: Entry) -> None:
    if state.privacy.figures_only and not event.figures_only:
        state.privacy.public.clear()
    state.privacy.figures_only = event.figures_only


@fold.register
def _(event: ev.ReportWritten, state: State, entry: Entry) -> None:
    state.reporting.commentary = event.commentary


@fold.register
def _(event: ev.HouseStyleSet, state: State, entry: Entry) -> None:
    if event.file:
        state.reporting.house_styles[event.suffix] = event.file
    else:
        state.reporting.house_styles.pop(event.suffix, None)


@fold.register
def _(event: ev.DraftSent, state: State, entry: Entry) -> None:
    state.reporting.draft_sent = entry.at.date()


@fold.register
def _(event: ev.RecordReviewed, state: State, entry: Entry) -> None:
    # Worked out afresh at each replay, so that no release's way of hashing can end an approval.
    content = "" if event.outdated else content_digest(state)
    said = event.model_dump(include={"digest", "approves", "comment"})
    review = Review(content=content, letters=roster.record_letters(state), **said)
    state.experts[entry.by].reviews.append(review)


@fold.register
def _(event: ev.WordsSettled, state: State, entry: Entry) -> None:
    settled = state.privacy.settled_later if event.in_addenda else state.privacy.settled
    settled.update(dict.fromkeys(event.keys, event.means_expert))


@fold.register
def _(event: ev.PassagesCleared, state: State, entry: Entry) -> None:
    if event.public:
        state.privacy.public.update(event.digests)
    else:
        state.privacy.public.difference_update(event.digests)


@fold.register
def _(event: ev.PanelRelisted, state: State, entry: Entry) -> None:
    state.reporting.named = set(roster.participants(state))


@fold.register
def _(event: ev.TextStruck, state: State, entry: Entry) -> None:
    state.detach(event.files)
    # A copy of the workshop may have had nothing to strike out.
    if event.passages or event.files:
        depart(state, "struck_out", number=event.passages, figures=(len(event.files),))


@fold.register
def _(event: ev.Lost, state: State, entry: Entry) -> None:
    """Do nothing, since the `Recovered` event that follows counts the lost entries."""


@fold.register
def _(event: ev.Recovered, state: State, entry: Entry) -> None:
    _hide_what_is_in_doubt(event, state)
    house_styles = [
        file for file in state.reporting.house_styles.values() if file.digest in event.files
    ]
    in_dossier = len(event.files) - len(house_styles)
    state.detach(event.files)
    # A house style is no part of what the experts approve.
    if event.files and not (in_dossier or event.entries or event.declarations or event.open_ended):
        return
    depart(
        state,
        "recovered_in_part" if event.open_ended else "recovered",
        day=entry.at.date(),
        number=event.entries,
        figures=(event.declarations, in_dossier),
    )


def _hide_what_is_in_doubt(event: ev.Recovered, state: State) -> None:
    """Assume that each lost entry hid as much as it could have."""
    if "links" in event.in_doubt:
        state.links.generations = dict.fromkeys([*STANDING, *state.experts], event.generation)
    if "groups" in event.in_doubt:
        state.groups_in_doubt = True
    if "names" in event.in_doubt:
        for settled in (state.privacy.settled, state.privacy.settled_later):
            ordinary_words = [key for key, means_expert in settled.items() if not means_expert]
            for key in ordinary_words:
                del settled[key]
    if "confidentiality" in event.in_doubt:
        _mark_everything(state)


def _mark_everything(state: State) -> None:
    # A mark covers a whole trial, and a quantity's earlier versions.
    trials = {datasets[0].digest for datasets in by_trial(state.datasets.values()).values()}
    replaced = {elicitation.replaces for elicitation in state.elicitations.values()}
    quantities = {quantity for quantity in state.elicitations if quantity not in replaced}
    state.privacy.confidential |= trials | quantities
    state.privacy.figures_only = False
    state.privacy.public.clear()
    for name, cut in state.later_cuts.items():
        state.later_cuts[name] = cut.model_copy(update={"confidential": True})
