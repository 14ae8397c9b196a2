"""The training of TSD 26, section 3.4. Examples are unlike any real quantity, so none anchors."""

from typing import NamedTuple


class Option(NamedTuple):
    text: str
    feedback: str
    right: bool = False


class Lesson(NamedTuple):
    """`settings` are the positions of the one control that changes the lesson's picture."""

    title: str
    paragraphs: tuple[str, ...]
    control: str
    settings: tuple[str, ...]
    start: int
    question: str
    options: tuple[Option, ...]


CHANCES = (5, 10, 25, 50, 75, 90, 95)
MINUTES = (20, 25, 30, 35, 40, 45, 50, 60)
WIDTHS = {"Very narrow": 0.3, "Narrow": 0.6, "Medium": 1.0, "Wide": 1.7, "Very wide": 3.5}
QUARTILE_GUESSES = (36, 38, 40, 42, 45, 50, 55)
MONTHS = (3, 6, 9, 12, 15, 18, 21, 24)
HAZARDS = ("Falling", "Constant", "Rising")
SAMPLE_SIZES = (10, 30, 100, 300, 1000)
CASES = {"The three": 0.15, "Evenly matched": 0.5, "The one": 0.8}

LESSONS = {
    "probability": Lesson(
        "Probability says how sure you are",
        (
            "We will ask about a figure that has one true value, which nobody knows yet. Your "
            "probability says how strongly you believe something about it.",
            "Two well-informed people can give different probabilities, and neither is wrong. We "
            "want an honest picture of what you know and what you do not.",
        ),
        "How likely is it that your next clinic will finish on time?",
        tuple(f"{chance}%" for chance in CHANCES),
        3,
        "You give 70% to a drug being licensed next year. A colleague gives 40%. What follows?",
        (
            Option(
                "One of us has made a mistake",
                "Not necessarily. There is no correct probability to be found: each reflects what "
                "that person knows.",
            ),
            Option(
                "We know different things, or weigh them differently",
                "Yes. Finding out why you differ is what the discussion is for.",
                True,
            ),
            Option(
                "The true probability is 55%",
                "The drug will be licensed or it will not. There is no true probability halfway "
                "between yours.",
            ),
        ),
    ),
    "density": Lesson(
        "Reading a curve of uncertainty",
        (
            "Uncertainty about a number can be drawn as a curve, called a density. Where the "
            "curve is high, the values are more believable.",
            "Probability is the area under the curve, and the whole area is 100%. This curve is "
            "one person's belief about the average journey to their hospital.",
        ),
        "Shade the chance that the average journey takes less than",
        tuple(f"{minutes} minutes" for minutes in MINUTES),
        2,
        "A second person draws a much wider, flatter curve. What are they saying?",
        (
            Option(
                "Journeys vary more from patient to patient",
                "The curve is about one number, the average. Its width shows how unsure the "
                "person is, not how much patients differ.",
            ),
            Option(
                "The average journey is longer",
                "A longer journey would move the curve to the right. Width is something else.",
            ),
            Option(
                "They are less sure what the average is",
                "Yes. A wider curve spreads the same 100% over more values.",
                True,
            ),
        ),
    ),
    "biases": Lesson(
        "Four traps",
        (
            "Anchoring: the first number you meet pulls your answer towards it. So we ask for "
            "your limits first, and show you nobody else's numbers until you have answered.",
            "Availability: a striking patient comes to mind more easily than many ordinary ones. "
            "Go back to the evidence.",
            "Overconfidence: most people's ranges are too narrow. Ask yourself how you could "
            "turn out to be wrong.",
            "Dominant voices: the most senior or certain speaker is not always the best informed. "
            "Say so when you see it differently.",
        ),
        "Someone gives a range for each of 20 quiz questions. Make their ranges",
        tuple(WIDTHS),
        1,
        "Just before you answer, a colleague mentions a figure. What is the best defence?",
        (
            Option(
                "Start from their figure and adjust it",
                "That is how anchoring works: people adjust, but seldom far enough.",
            ),
            Option(
                "Decide first which values I would rule out, from the evidence",
                "Yes. Working inwards from your own limits loosens the anchor.",
                True,
            ),
            Option(
                "Think of my most memorable patient",
                "That swaps one trap for another. Memorable patients are rarely typical.",
            ),
        ),
    ),
    "quartiles": Lesson(
        "The five numbers we will ask for",
        (
            "First come two limits. You would be astonished by a true value outside them, and "
            "would suspect an error.",
            "Then the median: the truth is as likely to be above it as below. Last, the two "
            "quartiles split each half again, which leaves four ranges that are equally likely.",
            "They are seldom equally wide. The inner two are usually narrower, because values "
            "near the median are the most believable.",
        ),
        "Move the upper quartile until all four ranges are equally likely",
        tuple(f"{minutes} minutes" for minutes in QUARTILE_GUESSES),
        5,
        "You win a prize if the truth is in the range you pick, and you would much rather pick "
        "the second. What does that show?",
        (
            Option(
                "The second range holds more than a quarter of my belief, so I should narrow it",
                "Yes. Adjust your values until you would not mind which range you were given.",
                True,
            ),
            Option(
                "My numbers are right, because I know where the truth lies",
                "If your numbers matched your beliefs, each range would have the same chance and "
                "you would have no favourite.",
            ),
            Option(
                "I should widen the second range",
                "Widening it would make it an even better bet.",
            ),
        ),
    ),
    "kaplan_meier": Lesson(
        "Reading a Kaplan-Meier plot",
        (
            "The line estimates the share of patients still alive as time passes. It steps down "
            "at each death. Patients whose follow-up ends count for as long as they were seen.",
            "It is only an estimate. The shaded band shows where the true curve may lie, and the "
            "numbers in brackets are the patients still being followed. This trial is made up.",
        ),
        "Read the curve at",
        tuple(f"{month} months" for month in MONTHS),
        1,
        "The right-hand end of a curve is flat, with three patients at risk. What does that show?",
        (
            Option(
                "The remaining patients are cured",
                "With three patients, a flat stretch can easily be chance.",
            ),
            Option(
                "Only three patients survived",
                "Others may be alive but were not followed for that long.",
            ),
            Option(
                "Very little: the estimate is at its least certain there",
                "Yes. Look at the band and the numbers at risk before trusting the end of a curve.",
                True,
            ),
        ),
    ),
    "hazard": Lesson(
        "Survival and hazard",
        (
            "Survival is the share of all patients who are still alive. The hazard is the risk "
            "faced by those who have come this far.",
            "Survival can only fall, but the hazard can rise, fall or stay the same. In each "
            "example, half of 100 patients live through the first year. The hazard decides what "
            "happens next.",
        ),
        "Make the hazard",
        HAZARDS,
        1,
        "Of 100 patients, 20 die in each year, so that survival falls in a straight line. What is "
        "the hazard doing?",
        (
            Option(
                "Staying the same",
                "The number of deaths is the same, but it comes from fewer patients each year: "
                "20 of 100, then 20 of 80.",
            ),
            Option(
                "Rising",
                "Yes. 20 of 100 die, then 20 of 80, then 20 of 60: the risk grows every year.",
                True,
            ),
            Option(
                "Falling",
                "Survival is falling, but the risk to those still alive is not: 20 of 100 die, "
                "then 20 of 80.",
            ),
        ),
    ),
    "sample_size": Lesson(
        "How much is a narrow range claiming?",
        (
            "The more patients you have seen, the more closely you can know a percentage. It "
            "takes about four times as many to halve the range.",
            "So a very narrow range claims knowledge worth a very large study. Your expertise is "
            "more than a count of patients, but the comparison is a useful check.",
        ),
        "Six in ten patients respond to a treatment, in a study of",
        tuple(f"{size:,} patients" for size in SAMPLE_SIZES),
        1,
        "Someone is 95% sure that a response rate is between 57% and 63%. Roughly what size of "
        "study would make you that sure?",
        (
            Option("30 patients", "Try 30 above: the range is far wider than 57% to 63%."),
            Option("100 patients", "With 100 the range is still about 50% to 69%."),
            Option(
                "1,000 patients",
                "Yes. Few people have experience worth that much, least of all of the long term.",
                True,
            ),
        ),
    ),
    "rio": Lesson(
        "Who RIO is",
        (
            "The workshop ends with one curve. It belongs to an imaginary listener, RIO: the "
            "Rational Impartial Observer, who has read the evidence and heard all of you.",
            "RIO does not count heads or respect rank, and is moved only by reasons. Where a real "
            "disagreement remains, RIO is less sure than any of you.",
            "You will be asked what RIO would believe. You can keep your own opinion.",
        ),
        "Three experts expect a short journey and one a long one. Who has the better evidence?",
        tuple(CASES),
        1,
        "Three experts say “low”. One says “high”, for a good reason that nobody can answer. What "
        "does RIO think?",
        (
            Option(
                "Low, by three votes to one", "RIO's view is not a vote. One good reason counts."
            ),
            Option(
                "Both are possible, so RIO's range covers both",
                "Yes. An open disagreement shows up as more uncertainty.",
                True,
            ),
            Option(
                "A narrow range halfway between them",
                "That would be sure of a value that nobody believes.",
            ),
        ),
    ),
}
