"""Lessons for every workshop."""

from shelf_workshop.workshop.questions.lesson import Lesson, Option

CHANCES = (5, 10, 25, 50, 75, 90, 95)
MINUTES = (20, 25, 30, 35, 40, 45, 50, 60)
WIDTHS = {"Very narrow": 0.3, "Narrow": 0.6, "Medium": 1.0, "Wide": 1.7, "Very wide": 3.5}
CASES = {"The three": 0.15, "Evenly matched": 0.5, "The one": 0.8}

LESSONS = {
    "probability": Lesson(
        title="Probability says how sure you are",
        paragraphs=(
            "We will ask about a figure that has one true value, which nobody knows yet. Your "
            "probability says how strongly you believe something about it.",
            "Two well-informed people can give different probabilities, and neither is wrong. We "
            "want an honest picture of what you know and what you do not.",
        ),
        control="How likely is it that your next clinic will finish on time?",
        settings=tuple(f"{chance}%" for chance in CHANCES),
        start=3,
        stills={
            2: "What it means to give 25% to your next clinic finishing on time.",
        },
        question="You think that a drug has a 70% chance of being licensed next year. A colleague "
        "says 40%. What does that tell you?",
        options=(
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
        title="Reading a curve of uncertainty",
        paragraphs=(
            "Uncertainty about a number can be drawn as a curve, called a density. Where the "
            "curve is high, the values are more believable.",
            "Probability is the area under the curve, and the whole area is 100%. This curve is "
            "one person's belief about the average journey to their hospital.",
        ),
        control="Shade the chance that the average journey takes less than",
        settings=tuple(f"{minutes} minutes" for minutes in MINUTES),
        start=2,
        stills={
            2: "The chance that the average journey takes less than 30 minutes.",
            5: "The chance that it takes less than 45 minutes.",
        },
        question="A second person draws a much wider, flatter curve. What are they saying?",
        options=(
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
        title="Four traps",
        paragraphs=(
            "Anchoring: the first number you meet pulls your answer towards it. So we ask for "
            "your limits first, and show you nobody else's numbers until you have answered.",
            "Availability: a striking patient comes to mind more easily than many ordinary ones. "
            "Go back to the evidence.",
            "Overconfidence: most people's ranges are too narrow. Ask yourself how you could "
            "turn out to be wrong.",
            "Dominant voices: the most senior or certain speaker is not always the best informed. "
            "Say so when you see it differently.",
        ),
        control="Someone gives a range for each of 20 quiz questions. Make their ranges",
        settings=tuple(WIDTHS),
        start=1,
        stills={
            1: "Someone's ranges for 20 quiz questions, which are too narrow.",
            3: "The same person's, with wider ranges.",
        },
        question="Just before you answer, a colleague mentions a figure. What is the best defence?",
        options=(
            Option(
                "Start from their figure and adjust it",
                "That is how anchoring works: people adjust, but seldom far enough.",
            ),
            Option(
                "Decide first which values I would rule out, from the evidence",
                "Yes. Starting from your own limits makes you less likely to be pulled towards "
                "their figure.",
                True,
            ),
            Option(
                "Think of my most memorable patient",
                "That swaps one trap for another. Memorable patients are rarely typical.",
            ),
        ),
    ),
    "seeds": Lesson(
        title="Questions with known answers",
        paragraphs=(
            "We already know the answers to some of our questions, or soon will. These are called "
            "seed questions. They show how well each person judges their own uncertainty.",
            "What matters most is that the true answers fall inside your ranges about as often as "
            "you say they will. If they do, narrower ranges score better. Please do not look the "
            "answers up.",
        ),
        control="Someone gives a range for each of 20 seed questions. Make their ranges",
        settings=tuple(WIDTHS),
        start=3,
        stills={
            3: "Someone's ranges for 20 seed questions.",
            4: "The same person's, made very wide.",
        },
        question="You know little about one question. What is the best thing to do?",
        options=(
            Option(
                "Give a narrow range, to look well informed",
                "Ranges that often miss the true answer score much worse than wide ones.",
            ),
            Option(
                "Give a range as wide as my real doubt",
                "Yes. Saying honestly how unsure you are is what is rewarded.",
                True,
            ),
            Option(
                "Give the widest range that I can",
                "It would contain the true answer, but would tell us less than you know.",
            ),
        ),
    ),
    "rio": Lesson(
        title="Who RIO is",
        paragraphs=(
            "For each question, the group ends by agreeing one curve of uncertainty. It shows the "
            "view of an imaginary listener called RIO, the Rational Impartial Observer, who has "
            "read the evidence and heard all of you.",
            "RIO does not count heads or respect rank, and is moved only by reasons. Where a real "
            "disagreement remains, RIO is less sure than any of you.",
            "You will be asked what RIO would believe. You can keep your own opinion.",
        ),
        control="Three experts expect a short journey and one a long one. Who has the better "
        "evidence?",
        settings=tuple(CASES),
        start=1,
        stills={
            1: "Three experts expect a short journey and one a long one, on equally good evidence.",
            2: "The same experts, when the one has the better evidence.",
        },
        question="Three experts say “low”. One says “high”, for a good reason that nobody can "
        "answer. What does RIO think?",
        options=(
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
                "That would make RIO sure of a value that none of the experts believes.",
            ),
        ),
    ),
}
