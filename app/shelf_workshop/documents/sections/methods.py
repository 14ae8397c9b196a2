"""Writes the methods: briefly for the report, and in enough detail to repeat for the record."""

from elicitation_core.numbers import listed
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections import model_methods
from shelf_workshop.documents.sections.extrapolations import Extrapolations
from shelf_workshop.presentation import phrases
from shelf_workshop.presentation.ready_made import WORDS
from shelf_workshop.presentation.scores import rule_in_words
from shelf_workshop.workshop.meeting.protocols import Stage, StepKind
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.questions.cells import nested_pairs
from shelf_workshop.workshop.questions.relations import KINDS

_STEPS: dict[StepKind, str] = {
    "evidence": "a review of the evidence",
    "training": "training",
    "practice": "a practice exercise",
    "judge": "individual judgements",
    "hazard": "a discussion of how the hazard may change after follow-up",
    "reveal": "comparison of the judgements",
    "feedback": "anonymous feedback and discussion",
    "disagreements": "discussion of any significant disagreements",
    "agree": "agreement of one distribution for the group",
    "aggregate": "mathematical aggregation",
    "relate": "a joint review of related quantities",
    "review": "a review of the extrapolated curves",
    "answers": "disclosure of the seed questions' true values",
}
_INDEPENDENCE = (
    "The first judgements were made privately: an expert's web page or form did not show anyone "
    "else's values until they had answered or declined every question."
)
_IMPORTED = (
    "Some answers were imported from a file. They did not pass through the usual checks, and there "
    "is no record of how they were elicited."
)
_QUANTILE_MEAN = (
    "Each quantile of the aggregated distribution was the mean of the experts' quantiles, with "
    "linear interpolation between the values that they stated."
)
_UNSCORED = {
    "linear": "in an equal-weight linear pool, which is the average of their distributions",
    "log": "in an equal-weight logarithmic pool, which is the geometric mean of their densities",
    "quantile": "by quantile aggregation, which averages each percentile across the experts, with "
    "equal weights",
    "own": "in a linear pool, with weights that the study team chose",
}
_SCORING = {
    "The Classical Model.": "Each answer was represented by a piecewise-linear distribution "
    "function through its quantiles. For each question, the range covered all the answers and the "
    "true value, and was extended at each end by a fixed fraction of its width (the overshoot). "
    "Information was measured relative to the uniform distribution on that range, or on its "
    "logarithm. Statistical accuracy was the chi-square tail probability of the bin counts, with N "
    "equal to the smallest number of seed questions that any expert answered. Pooled distributions "
    "were restricted to the physical bounds only after scoring. Quantiles that had not been "
    "elicited were taken from the expert's fitted distribution, and four-step answers were "
    "standardised to 90% intervals.",
    "Other measures.": "Calibration was the proportion of intervals that contained the true value. "
    "Width was the mean width of an expert's intervals, relative to the range of all the "
    "intervals. The average log-ratio error (ALRE) was the mean of |log10((x + 1)/(b + 1))|, with "
    "the true value x and the best estimate b rescaled to 0-1 over the best estimates and the true "
    "value. These three measures used the values as given, without taking logarithms. For the "
    "logarithmic, quadratic and squared-error scores, each question's range was rescaled to 0-1, "
    "and the first two used the normal distribution that best fitted the quantiles.",
}
_RELATED = {
    "derived": "Each formula was evaluated on 10,000 stratified samples of its inputs. The inputs "
    "were independent unless they had been elicited as correlated, or as shares of a whole.",
    "hundred": "The proportions were computed from the medians, and rounded to whole patients by "
    "the largest remainder method.",
    "series": "Survival to each later time was judged conditional on survival to the previous "
    "time, and independently of it. Calibrated curves were adjusted separately in each interval.",
    "correlated": "A concordance probability c was converted to the Gaussian correlation "
    "sin(π(c − ½)).",
    "shares": "A beta distribution on 0 to 1 was fitted to each share, and the means were scaled "
    "to sum to 1. The Dirichlet's total was computed from the betas' parameters as in the SHELF R "
    "package. Samples with a share beyond its physical bounds were rejected.",
    "cases": "The marginal distribution was the mixture of the conditional distributions.",
    "along": "Each conditional quantile was interpolated and extrapolated linearly from the values "
    "judged, on the logit scale for a quantity with two bounds and the log scale for one bound.",
    **{kind: words.METHOD for kind, words in WORDS.items()},
}
_SURVIVAL = {
    "Kaplan-Meier estimates.": "Pointwise 95% confidence limits were computed on the log scale and "
    "capped at 100%, using Greenwood's variance or, for weighted data, the infinitesimal "
    "jackknife. The hazard in an interval was 1 − S(end)/S(start). Experts were asked to confirm "
    "any value that they entered above the trial's last upper confidence limit.",
    "Constant-hazard scenario.": "Survival at the elicitation time T was S(t*) exp(−λ(T − t*)), "
    "where λ was the number of events after a time t* divided by the time at risk. To allow for "
    "sampling error, log S(t*) was normally distributed, truncated at S = 1, and log λ was "
    "independently normal with standard error 1/√events, or the sandwich estimate for weighted "
    "data. This method reproduces Figure 4 of TSD 26. It differs from the description in Appendix "
    "A.2 of that document, where λ itself is normally distributed. The 95% interval was computed "
    "by numerical integration.",
}
_RECONSTRUCTION = (
    "Patient-level data were reconstructed from a digitised curve and its numbers at risk by the "
    "method of Guyot, Ades, Ouwens and Welton (2012), with censoring spread evenly between the "
    "published times."
)
_POPULATION = (
    "The general population's hazard was constant within each year of age, and remained at the "
    "rate for the oldest age beyond the end of the life table. Survival in the matched cohort was "
    "the average of its members' survival curves."
)
_NESTED = (
    "For the same patients, a distribution for an endpoint such as progression-free survival could "
    "not be adopted if its median exceeded that for overall survival at the same or an earlier "
    "time, or if its 5th or 95th percentile did so by more than 2 percentage points. Experts were "
    "asked to reconsider any answers of their own that conflicted in this way."
)
_CONDITIONAL = (
    "For survival among patients who reach the end of follow-up, t₀, the constant-hazard scenario "
    "was exp(−λ(T − t₀))."
)
_FITTING = {
    "Fitting.": "Distributions were fitted by minimising the sum of squared differences between "
    "the stated and fitted cumulative probabilities. Each expert's distribution was fitted within "
    "their own limits. The group's was fitted within the quantity's physical bounds, unless the "
    "group set limits. Any family that extended beyond those bounds was fitted as a truncated "
    "distribution. For a quantity X with lower limit L and upper limit U, the parameters of a "
    "“beta on L to U” refer to (X − L)/(U − L). Those of a distribution “above L” refer to X − L, "
    "and those of a mirror distribution “below U” refer to U − X.",
    "Pooling.": "A linear pool is the weighted average of the experts' distributions. A "
    "logarithmic pool is the normalised weighted geometric mean of their densities.",
}
_PRIOR_SAMPLE = (
    "The equivalent prior sample is the number of patients whose outcomes would give as much "
    "certainty as the elicited distribution. It was calculated as the sum of the two shape "
    "parameters of a beta distribution on 0 to 1, fitted to the group's probabilities or to a "
    "pool's 10th, 25th, 50th, 75th and 90th percentiles."
)
_ANONYMITY = (
    "In quoted text, “[an expert]” replaces an expert's name, or a word or letter that might be "
    "one. Where a quotation referred to an expert by the letter used in the meeting, that expert's "
    "letter in this record has been substituted, or “Expert ?” if nobody had that letter. Late "
    "answers, absences and answers entered by the facilitator are reported only as counts."
)
TSD_26 = (
    "Oakley JE, Ren S, Forsyth JE, Gosling JP, Wilson K, Latimer N, Rutherford MJ, Uttley L, "
    "Fotheringham J. NICE DSU Technical Support Document 26: Expert elicitation for long-term "
    "survival outcomes. 2025."
)


def _stages(session: Session) -> list[Stage]:
    steps = session.protocol.steps([findings.quantity for findings in session.quantities])
    return [step.stage for step in steps if step.rules.phase == "during"]


def _step(stage: Stage) -> str:
    if stage.kind == "judge" and stage.round > 1:
        return "an opportunity to revise the judgements"
    return _STEPS.get(stage.kind, stage.title.lower())


def _steps(session: Session) -> str:
    """Describe the protocol's steps, and whether there were departures from them."""
    protocol = session.protocol
    held = (s for s in _stages(session) if session.practice or s.rules.awaits != "practice")
    steps = "; ".join(dict.fromkeys(map(_step, held)))
    said = [f"The {protocol.name} protocol had these steps: {steps}.", _INDEPENDENCE]
    if protocol.delivery != "workshop":
        said.append(session.check("R13").facts)
    if not session.finished:
        said.append("The workshop was still in progress when this draft was written.")
    elif not (session.departures or session.withheld):
        said.append("No departures from the protocol were recorded.")
    return " ".join(said)


def _protocol(session: Session) -> str:
    said, stages = _steps(session), _stages(session)
    if any(stage.per_endpoint for stage in stages):
        said += " The hazard was discussed once for each endpoint, for all arms together."
    said += (
        " The protocol allowed training to be omitted from the meeting if everyone present was "
        "already trained"
    )
    if any(stage.kind == "disagreements" for stage in stages):
        said += (
            ", and allowed the discussion of disagreements to be omitted if none was significant"
        )
    return f"{said}."


def conduct(session: Session) -> str:
    """Return a paragraph on who ran the workshop, and how the answers were collected."""
    team = listed([f"the {role} was {name}" for role, name in session.team.items()])
    said = [f"T{team[1:]}." if team else "", phrases.collection(session.collected)]
    if session.own_time:
        said.append("They could train, and give their first answers, before the meeting.")
    return " ".join(filter(None, said))


def aggregation(session: Session) -> str:
    """Name the mathematical method that combined the judgements, or return "" if none did."""
    if (rule := session.rule) is None:
        return ""
    if rule.uses_seeds:
        return f"The judgements were pooled by the Classical Model. Weights: {rule_in_words(rule)}"
    return f"The experts' final judgements were combined {_UNSCORED[rule.aggregation]}."


def _asking(doc: Document, session: Session) -> None:
    """Write how the judgements were asked for, with a paragraph for each elicitation method."""
    asked = {f.quantity.method.format for f in session.quantities if not f.is_imported}
    ways = {f.quantity.method.format: f.quantity.method.way for f in session.quantities}
    for name, way in ways.items():
        if name in asked:
            said = f"Each expert was asked {way.asked_for}. {way.interpretation}"
            doc.say(said.strip(), f"{way.title}.")
        else:
            doc.say(way.interpretation, f"{way.imported_title or way.title}.")
    if any(tally.imported for findings in session.quantities for tally in findings.tallies):
        doc.say(_IMPORTED, "Imported answers.")


def write_brief(doc: Document, session: Session) -> None:
    """Write the report's short account of the protocol, the questions and the aggregation."""
    doc.say(_steps(session), "Protocol.")
    doc.say(conduct(session), "Conduct.")
    _asking(doc, session)
    doc.say(aggregation(session), "Aggregation.")


def write(doc: Document, session: Session, found: Extrapolations) -> None:
    """Write the record's full “Methods and software” section, for the methods that were used."""
    doc.section("Methods and software")
    doc.subsection("Elicitation")
    quantities = [findings.quantity for findings in session.quantities]
    protocol, rule = session.protocol, session.rule
    doc.say(_protocol(session), "Protocol.")
    _asking(doc, session)
    for lead, text in ((_SURVIVAL if session.has_survival else {}) | _FITTING).items():
        doc.say(text, lead)
    if any(nested_pairs(quantity, quantities) for quantity in quantities):
        doc.say(_NESTED, "Consistency between endpoints.")
    for kind in dict.fromkeys(related.relation.kind for related in session.relations):
        doc.say(_RELATED[kind], f"{KINDS[kind]}.")
    if rule and rule.aggregation == "quantile":
        doc.say(_QUANTILE_MEAN, "Quantile aggregation.")
    if any(quantity.seed for quantity in quantities):
        for lead, text in _SCORING.items():
            doc.say(text, lead)
    if any(
        quantity.is_extrapolated and quantity.survival and quantity.survival.given
        for quantity in quantities
    ):
        doc.say(_CONDITIONAL, "Conditional survival.")
    evidence = [findings.evidence for findings in session.quantities if findings.evidence]
    if any(arm.reconstruction_error is not None for arm in evidence):
        doc.say(_RECONSTRUCTION, "Reconstruction.")
    if any(arm.population for arm in evidence):
        doc.say(_POPULATION, "General population.")
    if protocol.aggregation == "rio" and any(q.scale.is_proportion for q in quantities):
        doc.say(_PRIOR_SAMPLE, "Equivalent prior sample.")
    doc.say(_ANONYMITY, "Anonymity.")
    model_methods.write(doc, found)
    doc.subsection("Software and reference")
    doc.say(f"{session.software}, session format {session.format}.", "Software.")
    doc.say(TSD_26, "Reference.")
