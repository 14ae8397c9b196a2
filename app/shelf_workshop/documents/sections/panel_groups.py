from shelf_workshop.documents.document import Document
from shelf_workshop.workshop.privacy.session import Session


def write(doc: Document, session: Session, in_brief: bool = False) -> None:
    pass
