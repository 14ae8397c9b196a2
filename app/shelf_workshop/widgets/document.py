"""A document on a page, and the files that go with it."""

import streamlit as st

from elicitation_core.numbers import amount
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.desk import Desk
from shelf_workshop.documents.document import (
    Attached,
    Bullets,
    Document,
    Exhibit,
    Heading,
    Paragraph,
)
from shelf_workshop.documents.exports import ATTACHMENT
from shelf_workshop.widgets import text, uploads
from shelf_workshop.widgets.charts import chart
from shelf_workshop.workshop.commands.dossier import MAX_FILE_MEGABYTES, Upload
from shelf_workshop.workshop.meeting.dossier import Attachment


def draw(desk: Desk, document: Document) -> None:
    for block in document.blocks:
        match block:
            case Heading():
                text.heading(block.text, block.level + 1)
            case Paragraph():
                text.say(block.text, block.lead)
            case Bullets():
                text.bullets(block.items)
            case Attached():
                attached(desk, block.attachment)
            case Exhibit(content=Table() as table):
                text.say("", block.caption, "quiet")
                text.table(table)
            case Exhibit(content=Chart() as content):
                text.say("", block.caption, "quiet")
                chart(content, f"figure-{block.number}")


def attached(desk: Desk, attachment: Attachment) -> None:
    address = desk.export_url(ATTACHMENT, file=attachment.digest)
    if attachment.is_picture:
        text.picture(address, attachment.name)
    else:
        text.link(address, f"{attachment.name} ({amount(max(1, attachment.size / 1000), 2)} kB)")


def uploader(name: str, label: str) -> Upload | None:
    file = uploads.one(name, label, MAX_FILE_MEGABYTES)
    return Upload(file.name, file.content) if file else None


def dossier_downloads(desk: Desk) -> None:
    st.link_button("Dossier as Word", desk.export_url("dossier.docx"))
    st.link_button("Dossier as HTML", desk.export_url("dossier.html"))
