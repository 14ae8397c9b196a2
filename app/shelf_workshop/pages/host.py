"""The host's page: creating, copying, restoring, recovering, archiving and deleting workshops."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import count, listed
from shelf_workshop import demo
from shelf_workshop.pages import copying
from shelf_workshop.site import Site
from shelf_workshop.widgets import memory, navigation, refusals, text
from shelf_workshop.workshop.commands import panel, setup
from shelf_workshop.workshop.meeting.protocols import DESCRIPTIONS, PROTOCOLS
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.service.store import RESTORED, SeatHolder, Store
from shelf_workshop.workshop.storage.recovery import Damage

DEMO_SEATS = {
    "facilitator": ("Facilitator", "Start here. This console runs the meeting."),
    "screen": ("Shared screen", "What the facilitator shares in the video call."),
    "recorder": ("Recorder", "Takes notes and downloads the documents."),
}


def page(site: Site) -> None:
    """Draw the host's page, which lists the workshops and what can be done with each."""
    text.begin_page("Workshops")
    text.banner("shelf-workshop", "Host's page: do not share", private=True)
    store = site.store
    with refusals.never_lost():
        if damaged := store.damaged:
            text.heading("Damaged workshops", 1)
        for name, damage in damaged.items():
            with st.container(border=True, key=f"damaged-{name}"):
                _damaged(store, name, damage)
        workshops = list(reversed(store.workshops.values()))
        latest = {title: demo.latest(store, title) for title in demo.DEMOS}
        demos = {title: workshop for title, workshop in latest.items() if workshop}
        if demos:
            _demo(site, demos)
        text.heading("Your workshops", 1)
        title = f"title-{len(workshops)}"

        def create() -> None:
            store.create(st.session_state[title], protocol=PROTOCOLS[st.session_state["protocol"]])

        with st.form("new-workshop", border=False):
            st.text_input("Title of a new workshop", key=title)
            st.radio("Protocol", PROTOCOLS, captions=list(DESCRIPTIONS.values()), key="protocol")
            st.form_submit_button(
                "Create the workshop",
                on_click=_attempt,
                args=("create", create),
                type="secondary" if workshops or damaged else "primary",
            )
        refusals.show("create")
        for workshop in workshops:
            with st.container(border=True, key=f"workshop-{workshop.id}"):
                _workshop(site, workshop, is_next=workshop is workshops[0] and not demos)
        with st.expander("Restore a workshop from a backup", key="restoring"):
            upload = st.file_uploader("Backup file", key=f"backup-{len(workshops)}")
            if upload:
                text.say(
                    "The backup opens as a new workshop, with new links for everyone. If you have "
                    "erased an expert or struck out words here since the backup was made, they "
                    "will be removed from the restored workshop too."
                )
                _button("Restore it", "restore", lambda: store.restore(upload.getvalue()))


def _attempt(key: str, action: Callable[[], object]) -> None:
    refusals.attempt(key, action)


def _button(label: str, key: str, action: Callable[[], object]) -> None:
    st.button(label, key=key, on_click=_attempt, args=(key, action))
    refusals.show(key)


def _link(site: Site, workshop: Workshop, seat_id: str) -> str:
    return site.link(SeatHolder(workshop, workshop.state.seat(seat_id)))


def _demo(site: Site, demos: dict[str, Workshop]) -> None:
    text.heading("Try each role", 1)
    title = st.radio("Demo", list(demos), key="demo", label_visibility="collapsed")
    workshop = demos[title]
    text.say(
        "This workshop is ready to run, with fictional experts. Each role opens in its own tab. "
        "You can answer as one of the experts if you like. At each step, press “Let the fictional "
        "experts answer”, here or on the facilitator's console, to fill in the others' answers."
    )
    state = workshop.state
    experts = {
        who: (state.name(who), "An expert, marked as absent." if expert.absent else "An expert.")
        for who, expert in state.experts.items()
        if not expert.erased
    }
    for seat_id, (name, about) in {**DEMO_SEATS, **experts}.items():
        with st.container(horizontal=True, vertical_alignment="center", key=f"seat-{seat_id}"):
            link = _link(site, workshop, seat_id)
            st.link_button(
                "Open", link, type="primary" if seat_id == "facilitator" else "secondary"
            )
            text.say(about, f"{name}.")
    with st.container(horizontal=True):
        _button(
            "Let the fictional experts answer",
            "play",
            lambda: st.toast(demo.play(workshop, site.connected(workshop.id))),
        )
        _button("Start a fresh demo", "fresh", lambda: demo.DEMOS[title].create(site.store))
    st.divider()


def _workshop(site: Site, workshop: Workshop, is_next: bool) -> None:
    state, key = workshop.state, workshop.id
    with workshop.lock:
        where = (
            "Archived: its links do not work" if state.links.archived else state.title(state.step)
        )
        panel_size = sum(not expert.erased for expert in state.experts.values())
        absent = panel_size - len(state.present)
    experts = count(panel_size, "expert") + (f" ({absent} absent)" if absent else "")
    text.heading(state.details.title + (" (restored)" if key.endswith(RESTORED) else ""), 3)
    text.say(f"{where} · {state.protocol.name} · {experts} · folder {key}", style="quiet")
    _missed_erasures(site.store, workshop)
    if not state.links.archived:
        link = _link(site, workshop, "facilitator")
        st.link_button("Open as facilitator", link, type="primary" if is_next else "secondary")
    with st.expander("Link, backup, archive and delete", key=f"manage-{key}"):
        if not state.links.archived:
            text.say("If someone else will facilitate, send them this link.")
            st.code(_link(site, workshop, "facilitator"), language=None, wrap_lines=True)
        with st.container(horizontal=True):
            reissue = panel.change_link("facilitator", active=True)
            _button("Reissue the link", f"reissue-{key}", lambda: workshop.send(HOST, reissue))
            st.link_button("Backup", f"/export/{key}/backup-confidential.json?seat=host")
            _button(
                "Restore from the archive" if state.links.archived else "Archive",
                f"archive-{key}-{state.links.archived}",
                lambda: workshop.send(HOST, setup.archive(not state.links.archived)),
            )
        _delete_controls(key, lambda: site.store.delete(workshop))
    # The key depends on the number of workshops, so the fold closes once the copy is made.
    fold = f"copy-{key}-{len(site.store.workshops)}"
    with navigation.folded("Copy as a template", fold) as is_open:
        if is_open:
            copying.section(site.store, workshop, fold)


def _missed_erasures(store: Store, workshop: Workshop) -> None:
    """Warn if the workshop still holds something that was erased from another copy of it."""
    if store.copies.is_behind(workshop):
        text.notice(
            "An expert was erased, or words were struck out, in another copy of this workshop, "
            "but this copy could not be changed. Try again, or delete this copy.",
            "warning",
        )
        _button(
            "Repeat the erasure", f"erase-{workshop.id}", lambda: store.copies.catch_up(workshop)
        )
    elif names := store.copies.erased_elsewhere(workshop):
        text.notice(
            f"This copy still names {listed(names)}, although they have been erased from another "
            "copy of the workshop. Erase them here too, under “Panel and links”, or delete this "
            "copy.",
            "warning",
        )


def _delete_controls(key: str, delete: Callable[[], object]) -> None:
    st.text_input("To delete it permanently, type DELETE", key=f"confirm-{key}")

    def confirmed() -> None:
        if st.session_state[f"confirm-{key}"].strip() != "DELETE":
            raise InputError("Type DELETE first. This cannot be undone.")
        delete()

    _button("Delete this workshop", f"delete-{key}", confirmed)


def _damaged(store: Store, name: str, damage: Damage) -> None:
    is_open = name in store.workshops
    text.heading(damage.title or f"Folder {name}", 2)
    if is_open:
        text.notice("You can still use the workshop.", "warning", "Some files are damaged.")
    else:
        text.notice(f"It is in folder {name}.", "problem", "This workshop cannot be opened.")
    faults = st.container()
    if damage.recoverable:
        damage = _recovery_controls(store, name, damage)
    with faults:
        text.bullets(damage.faults)
    if not is_open:
        with st.expander("Delete it instead", key=f"discard-{name}"):
            _delete_controls(name, lambda: store.delete_unopened(name))


def _recovery_controls(store: Store, name: str, damage: Damage) -> Damage:
    """Draw the recovery controls, and return the damage left after using any uploaded backup."""
    upload, backup = None, None
    if damage.wants_backup:
        upload = st.file_uploader("A backup of this workshop, if you have one", key=f"from-{name}")
    if upload:
        content = upload.getvalue()
        try:
            left = partial(store.damage_left, name, content)
            damage, backup = memory.remembered(name, (upload.file_id, damage), left), content
        except InputError as error:
            text.notice(str(error), "problem")
    text.say(
        "Recovery keeps everything that can still be read. Links will keep working unless the "
        "list above says otherwise. The record will mention anything that was lost, and the "
        "damaged files will stay in the workshop's folder."
    )
    # The key depends on the faults, so that the tick is cleared if they change.
    agreed = st.checkbox("I have read what is missing", key=f"agreed-{name}-{hash(damage)}")
    st.button(
        "Recover this workshop",
        key=f"recover-{name}",
        on_click=_attempt,
        args=(f"recover-{name}", lambda: store.recover(name, backup)),
        type="primary",
        disabled=not agreed,
    )
    refusals.show(f"recover-{name}")
    return damage
