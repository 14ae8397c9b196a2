from shelf_workshop.documents.sections.record import record as report  # noqa
