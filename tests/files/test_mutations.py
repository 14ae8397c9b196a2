"""Whatever is done to a valid file, its reader gives a result or an `InputError`."""

import random
import re
from contextlib import suppress

import pytest

import elicitation_core as ec
from elicitation_core.files.excalibur import write_study
from elicitation_core.files.own_curves import read_own_curves
from shelf_workshop.documents.forms import take_reply
from shelf_workshop.files.rounds import parse_rounds
from shelf_workshop.files.shelf_panels import parse_panel
from shelf_workshop.workshop.questions.scales import PROPORTION
from shelf_workshop.workshop.texts import printable
from tests.files.test_field_inputs import CDC, INPUTS, SSA
from tests.files.test_own_curves import ALONE, DOUBTS, WITH_DRAWS
from tests.files.test_replies import pasted
from tests.files.test_rounds import WIDE
from tests.files.test_shelf_csv import LAYOUTS
from tests.files.test_trial import CELLS, CLEAN, workbook
from tests.forms import HOMEWORK, Post, answer, filled, repacked
from tests.meeting import ANSWERS, General
from tests.scoring.test_classical import invented

PIECES = [
    *(piece.encode() for piece in ',;\t| "\n\r#%£-.:()0²٣'),
    *(b"", b"NA", b"inf", b"1e999", b"1e99", b"-1", b"9" * 400, b"\x00", b"\xff", b"1,5", b"0 (0)"),
    *(b"time", b"age", b"qx", b"lx", b"male", b"id", b"count", b"entry", b"year", b"01/02/2020"),
]


def mutated(content, draw):
    for _ in range(draw.randint(1, 3)):
        pattern = draw.choice([rb"(?s).", rb"[^\r\n]*\s?", rb"[^,\s]+|[,\s]"])
        parts = re.findall(pattern, content) or [b""]
        i, j = draw.randrange(len(parts)), draw.randrange(len(parts))
        match draw.randrange(7):
            case 0:
                parts[i], parts[j] = parts[j], parts[i]
            case 1:
                parts.insert(i, parts[j])
            case 2:
                del parts[i]
            case 3:
                parts = draw.choice([parts[:i], parts[i:]])
            case 4:
                new = draw.choice(PIECES)
                parts = [new if part == parts[i] else part for part in parts]
            case _:
                parts[i : i + draw.randrange(2)] = [draw.choice(PIECES)]
        content = b"".join(parts)
    return content


def answering(read, **options):
    """Read with each kind of header, and answer any question at random."""

    def attempt(path, draw):
        asked = {**options, "header": draw.choice([None, None, None, False, 1, 2])}
        for _ in range(4):
            try:
                return read(path, **asked)
            except ec.InputError as doubt:
                if not (answers := list(getattr(doubt, "answers", {}).values())):
                    raise
                asked |= draw.choice(answers)
        return None

    return attempt


def rounds(path, _):
    found = parse_rounds([("a.csv", path.read_bytes())])
    return [found.statements(question, PROPORTION, confidence=0.8) for question in found.questions]


def inputs(*patterns):
    return [path.read_bytes() for pattern in patterns for path in sorted(INPUTS.glob(pattern))]


TRIALS = ["arm_*", "counts*", "delayed*", "event_*", "hash*", "patient*", "repeated*", "row_*"]
READERS = {
    "trial": (answering(ec.read_survival), [CLEAN.encode(), *inputs(*TRIALS)]),
    "dates": (answering(ec.read_survival, time=("randomised", "last_seen")), inputs("dates*")),
    "curve": (answering(ec.read_curve), inputs("*curve*", "steps*")),
    "at risk": (answering(ec.read_at_risk), [b"t,a,b\n0,9,8\n5,4,\n", *inputs("at_risk*")]),
    "life table": (
        answering(ec.read_life_table),
        [CDC.encode(), SSA.encode(), *inputs("Country*", "period*", "*_life*", "worded*")],
    ),
    "own curves": (
        answering(read_own_curves),
        [text.encode() for text in (*ALONE.values(), *WITH_DRAWS.values(), *dict(DOUBTS))],
    ),
    "rounds": (rounds, [WIDE.format("J").encode(), *inputs("rounds*")]),
    "SHELF": (
        lambda path, _: parse_panel(path.read_bytes()),
        [*map(str.encode, LAYOUTS.values()), b'bins,probs\n"(0, 1]",.2\n"(1, 2]",.5\n"(2, 3]",.3'],
    ),
    "Excalibur": (lambda path, _: ec.read_excalibur(path), write_study(invented(2, 3))[:1]),
}
BINARY = answering(ec.read_survival), [workbook(OS=CELLS), *inputs("*.dta")]


def try_mutations(path, read, samples, seeds):
    results = 0
    for seed in seeds:
        draw = random.Random(seed)
        path.write_bytes(content := mutated(draw.choice(samples), draw))
        try:
            with suppress(ec.InputError):
                results += read(path, draw) is not None
        except Exception as error:
            error.add_note(f"Seed {seed} gave {content[:600]!r}")
            raise
    return results


@pytest.mark.parametrize("seeds", [300, pytest.param(20_000, marks=pytest.mark.soak)])
@pytest.mark.parametrize("reader", READERS)
def test_a_mutated_file_is_read_or_refused(tmp_path, reader, seeds):
    assert 0 < try_mutations(tmp_path / "file", *READERS[reader], range(seeds)) < seeds


@pytest.mark.parametrize("seeds", [6, pytest.param(300, marks=pytest.mark.soak)])
def test_a_mutated_binary_file_is_read_or_refused(tmp_path, seeds):
    assert try_mutations(tmp_path / "file", *BINARY, range(seeds)) < seeds


@pytest.mark.parametrize("seeds", [25, pytest.param(1500, marks=pytest.mark.soak)])
def test_a_mutated_reply_gets_a_receipt(store, seeds):
    m = General.about(store).until("individual")
    post, said = Post(m), HOMEWORK | {"answer": answer(ANSWERS["quartiles"](0))}
    form, senders = post.form(m.invite("Dr New (fictional)", joins=False)), []
    for seed in range(seeds):
        draw = random.Random(seed)

        def spoilt(text, draw=draw):
            changed = mutated(text.encode(), draw) if draw.random() < 0.15 else text.encode()
            return printable(changed.decode(errors="replace"))

        def damage(parts, draw=draw):
            name = draw.choice([name for name in parts if re.search("sheet|Strings|styles", name)])
            parts[name] = mutated(parts[name], draw)

        reply = filled(form, {k: {f: spoilt(t) for f, t in v.items()} for k, v in said.items()})
        receipt = take_reply(m.workshop, post.seat, repacked(reply, damage) if seed % 2 else reply)
        assert receipt.lines and post.email(m.experts[-1]), seed
        senders.append(receipt.sender)
    assert any(senders) and not all(senders)


def test_mutated_chat_is_read_or_left_over():
    sample = b"10:02 From Ann Oak to Me: 4 9 12 15 22 Why.\nPine\n4,9,12,15,22\n"
    texts = (mutated(sample, random.Random(seed)).decode(errors="replace") for seed in range(300))
    assert {len(pasted(text).typed) for text in texts} == {0, 1, 2}
