"""Times the hand-over in whichever release is on the path, through that release's test helpers."""

import json
import tempfile
import time
from pathlib import Path

from shelf_workshop.documents.exports import download
from shelf_workshop.workshop.commands import data
from shelf_workshop.workshop.meeting.protocols import MRC, SHELF
from shelf_workshop.workshop.service.store import Store
from tests.appraisal import LIFE_TABLE, Appraisal

HORIZON = 40


def choose_all(meeting: Appraisal) -> None:
    if hasattr(meeting, "choose_all_models"):
        meeting.choose_all_models(HORIZON)
        return
    for quantity in meeting.state.order:
        meeting.choose_models(quantity, HORIZON)


def main() -> None:
    seconds = {}
    for results, protocol in (("RIO's", SHELF), ("pooled", MRC)):
        with tempfile.TemporaryDirectory() as folder:
            meeting = Appraisal.prepared(Store(Path(folder)), experts=5, protocol=protocol)
            meeting.lead(data.set_life_table(LIFE_TABLE))
            meeting.until("record")
            start = time.process_time()
            choose_all(meeting)
            seconds[f"Choosing all the models, {results} results"] = time.process_time() - start
            start = time.process_time()
            download("workbook.xlsx", meeting.workshop, meeting.state.seat("facilitator"), {})
            seconds[f"The default workbook, {results} results"] = time.process_time() - start
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
