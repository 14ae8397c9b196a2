"""Lessons on survival, and on proportions."""

from shelf_workshop.workshop.questions.lesson import Lesson, Option

MONTHS = (3, 6, 9, 12, 15, 18, 21, 24)
HAZARDS = ("Falling", "Constant", "Rising")
SAMPLE_SIZES = (10, 30, 100, 300, 1000)

LESSONS = {
    "kaplan_meier": Lesson(
        title="Reading a Kaplan-Meier plot",
        paragraphs=(
            "The line estimates the share of patients still alive as time passes. It steps down at "
            "each death. Patients who leave the trial are counted for as long as they were "
            "followed.",
            "It is only an estimate. The shaded band shows where the true curve may lie, and the "
            "numbers in brackets are the patients still being followed. This trial is made up.",
        ),
        control="Read the curve at",
        settings=tuple(f"{month} months" for month in MONTHS),
        start=1,
        stills={
            1: "The curve, read at 6 months.",
            7: "The same curve, read at 24 months.",
        },
        question="The right-hand end of a curve is flat, with three patients at risk. What does "
        "that show?",
        options=(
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
        title="Survival and hazard",
        paragraphs=(
            "Survival is the share of all patients who are still alive. The hazard is the risk of "
            "dying in the next period, for those who are alive at its start.",
            "Survival can only fall, but the hazard can rise, fall or stay the same. In each "
            "example, half of 100 patients live through the first year. The hazard decides what "
            "happens next.",
        ),
        control="Make the hazard",
        settings=HAZARDS,
        start=1,
        stills={
            0: "A falling hazard.",
            1: "A constant hazard.",
            2: "A rising hazard.",
        },
        question="Of 100 patients, 20 die in each year, so that survival falls in a straight line. "
        "What is the hazard doing?",
        options=(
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
        title="How much is a narrow range claiming?",
        paragraphs=(
            "The more patients you have seen, the more closely you can know a percentage. It "
            "takes about four times as many to halve the range.",
            "So if you give a very narrow range, you are saying that you know as much as a very "
            "large study would show. Your expertise is more than a count of patients, but the "
            "comparison is a useful check.",
        ),
        control="Six in ten patients respond to a treatment, in a study of",
        settings=tuple(f"{size:,} patients" for size in SAMPLE_SIZES),
        start=1,
        stills={
            1: "Six in ten patients respond to a treatment, in a study of 30.",
            4: "The same share, in a study of 1,000.",
        },
        question="Someone is 95% sure that a response rate is between 57% and 63%. Roughly what "
        "size of study would make you that sure?",
        options=(
            Option("30 patients", "With 30 the range is far wider than 57% to 63%."),
            Option("100 patients", "With 100 the range is still about 50% to 69%."),
            Option(
                "1,000 patients",
                "Yes. Few people have seen that many patients, especially over the long term.",
                True,
            ),
        ),
    ),
}
