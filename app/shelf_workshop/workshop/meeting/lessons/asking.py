"""One lesson for each way of asking, under the name of its format."""

from itertools import pairwise

from shelf_workshop.workshop.meeting.lessons.lesson import Lesson, Option

QUARTILE_GUESSES = (36, 38, 40, 42, 45, 50, 55)
TERTILE_GUESSES = (35, 37, 39.3, 42, 45, 50)
PERCENTILES = (5, 10, 25, 50, 75, 90, 95)
INTERVAL_EDGES = (10, 25, 35, 45, 80)
CHIP_PILES = {
    "Fairly sure": (0, 3, 14, 3, 0, 0, 0),
    "Unsure": (1, 5, 7, 4, 2, 1, 0),
    "Very unsure": (2, 3, 4, 4, 3, 2, 2),
}
WORTHS = (3, 10, 30, 100, 1000)
CONFIDENCES = (50, 60, 70, 80, 90, 100)

LESSONS = {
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
    "tertiles": Lesson(
        "Three equally likely ranges",
        (
            "First come two limits, outside which a true value would astonish you, and then the "
            "median: the truth is as likely to be above it as below.",
            "Then two tertiles cut your whole range into three parts that are equally likely. The "
            "middle part is usually the narrowest, because its values are the most believable.",
        ),
        "Move the upper tertile until all three ranges are equally likely",
        tuple(f"{minutes} minutes" for minutes in TERTILE_GUESSES),
        4,
        "How likely should you think it that the truth lies outside your middle range?",
        (
            Option(
                "Unlikely: it holds my best guess",
                "It does, but it has only a third of your belief.",
            ),
            Option("As likely as not", "That would make the middle range a half, not a third."),
            Option(
                "Twice as likely as inside it",
                "Yes. Each outer range has a third, so together they have two thirds.",
                True,
            ),
        ),
    ),
    "quantiles": Lesson(
        "Percentiles",
        (
            "First come two limits, outside which a true value would astonish you. Then we ask "
            "for values that have a stated chance of being too high.",
            "Your 5th percentile is the value that you think the truth has a 5% chance, 1 in 20, "
            "of being below. Your 50th is the median, and your 95th has 1 in 20 of being exceeded.",
        ),
        "Show this person's",
        tuple(f"{level}th percentile" for level in PERCENTILES),
        0,
        "Over many cases, how often should the truth fall outside your 5th to 95th percentiles?",
        (
            Option("Never", "Then they would be your limits. Percentiles are sometimes passed."),
            Option("About 1 time in 10", "Yes: 1 in 20 below, and 1 in 20 above.", True),
            Option("About half the time", "That would mean that your ranges were far too narrow."),
        ),
    ),
    "intervals": Lesson(
        "Sharing out 100%",
        (
            "We will give you some ranges, and ask how likely it is that the truth lies in each. "
            "It lies in exactly one, so your answers must add up to 100%.",
            "The ranges are only a grid. The middle one need not be the most likely, and a range "
            "that you rule out gets 0%.",
        ),
        "Find this person's probability for",
        tuple(f"{low} to {high} minutes" for low, high in pairwise(INTERVAL_EDGES)),
        0,
        "You have given 10%, 30% and 45% to three of four ranges. What does the last one get?",
        (
            Option(
                "25%, its fair share", "The ranges need not be equally likely. See what is left."
            ),
            Option("Whatever I think it deserves", "Only if you then change the others to match."),
            Option(
                "15%, and if that feels wrong I change the others",
                "Yes. The total is always 100%, which is a useful check on each answer.",
                True,
            ),
        ),
    ),
    "roulette": Lesson(
        "Placing chips",
        (
            "You will pile chips on a row of bins, as if betting on where the truth lies. A bin "
            "with twice the chips is one that you find twice as likely.",
            "About 20 chips is enough, and then each is worth 5%. Put at least one wherever the "
            "truth would not astonish you. If they all land in one or two bins, ask for narrower "
            "ones.",
        ),
        "Place 20 chips for someone who is",
        tuple(CHIP_PILES),
        1,
        "You put 5 of your 20 chips in one bin. What have you said?",
        (
            Option(
                "There is a 1 in 4 chance that the true figure is in that bin",
                "Yes. The chips show your belief about one true figure.",
                True,
            ),
            Option(
                "A quarter of patients are in that bin",
                "The chips are not patients. They show how sure you are of one overall figure.",
            ),
            Option("There is a 5% chance", "One chip in 20 is 5%, so five of them are 25%."),
        ),
    ),
    "four_step": Lesson(
        "The four steps",
        (
            "First think of reasons why the figure could be low, and give your lowest plausible "
            "value. Do the same for the highest. Only then give your best estimate.",
            "Last, say how sure you are that your range holds the truth. So that everyone can be "
            "compared, we stretch or shrink each range to one that is 80% sure.",
        ),
        "Someone says 30 to 45 minutes, with 35 as their best estimate. They are",
        tuple(f"{confidence}% sure" for confidence in CONFIDENCES),
        0,
        "You are 50% sure of your range, and we show you a wider one. Why?",
        (
            Option("My answer was wrong", "It was not. The two say the same thing."),
            Option(
                "A range must be wider if I am to be 80% sure of it",
                "Yes. If the wider one does not match your belief, change your answer.",
                True,
            ),
            Option("It allows for what the others said", "It comes from your own answer alone."),
        ),
    ),
    "prior_sample": Lesson(
        "What is your knowledge worth?",
        (
            "We will ask for your best estimate of a percentage, and then for the size of study "
            "that would leave you about as sure as you are now.",
            "One way to judge it: imagine a new study that disagrees with you. If you would meet "
            "it halfway, your knowledge is worth about as many patients as it had.",
        ),
        "You expect 60%, and a study of 30 patients finds 40%. Your knowledge is worth",
        tuple(f"{size:,} patients" for size in WORTHS),
        1,
        "A study of 50 patients surprises you, and you move nearly all the way to its result. What "
        "was your knowledge worth?",
        (
            Option("About 50 patients", "Then you would have moved only halfway."),
            Option("Far fewer than 50 patients", "Yes. The study outweighed it easily.", True),
            Option("Far more than 50 patients", "Then you would hardly have moved."),
        ),
    ),
}
