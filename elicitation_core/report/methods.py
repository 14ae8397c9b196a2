"""The record's account of its methods, in enough detail to repeat them."""

from elicitation_core.report.document import Document
from elicitation_core.workshop.asking import FORMATS
from elicitation_core.workshop.relations import KINDS
from elicitation_core.workshop.session import Session

_PROTOCOL = (
    "Except for the departures listed above, the workshop followed SHELF as set out in section 4 "
    "of TSD 26. The experts judged every quantity in private before any discussion. For each "
    "quantity they then {steps}, could revise, discussed significant disagreements, and agreed "
    "RIO's probabilities. The software withheld other experts' values from each expert until "
    "that expert had answered or declined every quantity."
)
_BY_RULE = (
    "Except for the departures listed above, the workshop followed the {name} protocol, in these "
    "steps: {steps}. The software withheld other experts' values from each expert until that "
    "expert had answered or declined every quantity."
)
_DELIVERY = {
    "workshop": "",
    "interviews": " Each round was conducted by one-to-one interviews.",
    "survey": " It was run as a survey, which TSD 26 does not recommend.",
}
_QUANTILE_MEAN = (
    "Each quantile of the result is the mean of the experts', with straight lines between the "
    "values that they stated."
)
_SCORING = {
    "The Classical Model.": "Each answer is a piecewise-linear CDF through its quantiles, on the "
    "range of all answers and the true value, widened at each end by the overshoot. Information is "
    "relative to the uniform on that range, or on its logarithm. Statistical accuracy is the "
    "chi-square tail probability of the bin counts, with N the fewest seeds that anyone answered. "
    "A pool is drawn in to the physical bounds only after scoring. Quantiles that were not asked "
    "for come from the expert's fitted distribution; four-step answers are standardised to 90%.",
    "Other measures.": "Calibration is the share of intervals that hold the truth. Width is the "
    "mean share of the range of all the intervals. ALRE is the mean of |log10((x + 1)/(b + 1))|, "
    "with the truth x and best estimate b rescaled to 0-1 over the best estimates and the truth. "
    "The logarithmic, quadratic and squared-error scores take each question's range as 0 to 1, and "
    "the first two use the normal nearest the quantiles.",
}
_RELATED = {
    "derived": "A formula is evaluated on 10,000 seeded, stratified draws of its inputs, which are "
    "independent unless they were related as correlated or as shares.",
    "hundred": "Shares are computed from the medians, and rounded by largest remainder.",
    "series": "Each later time was judged among those who reach the time before, independently of "
    "it. Curves for a probabilistic analysis have a separate k for each interval.",
    "correlated": "A concordance probability c gives the Gaussian correlation sin(π(c − ½)).",
    "shares": "Each share is refitted as a beta on 0 to 1, and the means scaled to add up to 1. "
    "The total is computed from their a + b as in the SHELF R package.",
    "cases": "The marginal is the mixture of the conditional distributions.",
    "along": "Each conditional quantile is straight between the values judged, and beyond them, on "
    "the logit scale for a quantity with two bounds, and the log scale for one.",
}
_ASKING = {
    "four_step": "Each expert gave a lowest and a highest plausible value, a best estimate B and "
    "their confidence c. Each end's distance from B was multiplied by 80%/c, capped at the "
    "physical "
    "bounds, and shown back to them. The three values are read as the 10th, 50th and 90th "
    "percentiles. Limits and quartiles are those of half a normal on each side, the limits at 1%.",
    "quartiles": "Each expert gave a lower and an upper plausible limit, then a median, then two "
    "quartiles, and confirmed that they had no favourite among the four ranges. They were "
    "challenged if a quartile was nearer its limit than the median.",
    "tertiles": "Each expert gave a lower and an upper plausible limit, then a median, then the "
    "values with probabilities of exactly 1/3 and 2/3 below them, and confirmed that they had no "
    "favourite among the three ranges.",
    "quantiles": "Each expert gave a lower and an upper plausible limit, then the stated "
    "percentiles from the outside in, and confirmed them when they were read back.",
    "intervals": "Each expert shared 100% among fixed intervals, which they could make narrower. "
    "Their limits and quartiles are read off the histogram.",
    "roulette": "Each expert placed chips in bins, which they could make narrower. A bin's "
    "probability is its share of the chips. Limits and quartiles are read off the histogram.",
    "prior_sample": "Each expert gave an estimate p and a sample size n, which define a "
    "beta(np, n(1 − p)) distribution. Its 1st and 99th percentiles stand for their limits.",
}
_SURVIVAL = {
    "Kaplan-Meier estimates.": "The 95% limits are pointwise, computed on the log scale and "
    "capped at 100%. The variance is Greenwood's, or the infinitesimal jackknife's for weighted "
    "data. An interval's hazard is 1 − S(end) / S(start). An expert was challenged if their upper "
    "limit exceeded the trial's last upper confidence limit.",
    "Scenario test.": "S(T) = S(t*) exp(−λ(T − t*)), where λ is the number of events after t* "
    "divided by the time at risk. log S(t*) is normal, truncated at S = 1, and log λ is an "
    "independent normal with standard error 1/√events, or the sandwich estimate for weighted "
    "data. This reproduces Figure 4 of TSD 26, whose Appendix A.2 describes a normal on λ itself. "
    "The band is the central 95% interval, computed by numerical integration.",
}
_RECONSTRUCTION = (
    "Patient-level data were reconstructed from a digitised curve and its numbers at risk by the "
    "method of Guyot, Ades, Ouwens and Welton (2012), with censoring spread evenly between the "
    "published times."
)
_POPULATION = (
    "The hazard is constant within each year of age, and beyond the life table stays at its last "
    "age's. The cohort's survival is the average of its members' survival curves."
)
_MODELS = {
    "Survival models.": "Seven models were fitted by maximum likelihood, parameterised as in "
    "flexsurv. Intervals come from the asymptotic normal on the transformed parameters, with "
    "robust "
    "variances for weighted data. The choice follows section 3.5.1.1 of TSD 26.",
    "Curves for a probabilistic analysis.": "This construction is the software's own, not TSD "
    "26's. Each of 10,000 curves (seed 1) follows a draw of the model to the end of the data. Its "
    "S(T) is drawn from the experts' distribution, joined to that draw by a Gaussian copula. "
    "Beyond the "
    "data its hazard is the general population's, if there is a life table, plus k times the "
    "model's, with k ≥ 0 chosen so that it passes through S(T).",
}
_CONDITIONAL = (
    "The band for survival among those alive at the end of the data, t₀, is for exp(−λ(T − t₀))."
)
_FITTING = {
    "Fitting.": "Distributions minimise the sum of squared differences between stated and fitted "
    "cumulative probabilities. An expert's is fitted on their own limits, and any for RIO on the "
    "quantity's physical bounds unless the group set limits. A family that would stray beyond "
    "those bounds is truncated, and fitted as truncated. A beta on L to U describes "
    "(X − L)/(U − L); a family above L describes X − L, and a mirror family below U describes "
    "U − X.",
    "Pooling.": "A linear pool is the weighted average of its members' distributions. A "
    "logarithmic pool is the weighted geometric mean of their densities, normalised.",
}
_PRIOR_SAMPLE = (
    "This is the sum of the two shape parameters of a beta on 0 to 1, fitted to RIO's "
    "probabilities or to a pool's 10th, 25th, 50th, 75th and 90th percentiles."
)
_ANONYMITY = (
    "In quoted text, experts' names are replaced by “[an expert]”, and letters written as "
    "“Expert B” are changed to those of this record. “Expert ?” stands for a letter that no "
    "expert had."
)
TSD_26 = (
    "Oakley JE, Ren S, Forsyth JE, Gosling JP, Wilson K, Latimer N, Rutherford MJ, Uttley L, "
    "Fotheringham J. NICE DSU Technical Support Document 26: Expert elicitation for long-term "
    "survival outcomes. 2025."
)


def write(doc: Document, session: Session) -> None:
    doc.section("Methods and software")
    quantities = [findings.quantity for findings in session.quantities]
    steps = "saw one another's judgements"
    if session.has_survival:
        steps = f"discussed the hazard if it was survival, {steps} with any scenario band"
    protocol, rule = session.protocol, session.rule
    if protocol.aggregation == "rio":
        doc.say(_PROTOCOL.format(steps=steps), "Protocol.")
    else:
        taken = dict.fromkeys(step.stage.title.lower() for step in protocol.steps(quantities)[1:-1])
        steps = "; ".join(title for title in taken if session.practice or "practice" not in title)
        said = _BY_RULE.format(name=protocol.name, steps=steps)
        doc.say(said + _DELIVERY[protocol.delivery], "Protocol.")
    for name in dict.fromkeys(quantity.method.format for quantity in quantities):
        doc.say(_ASKING[name], f"{FORMATS[name]}.")
    for lead, text in ((_SURVIVAL if session.has_survival else {}) | _FITTING).items():
        doc.say(text, lead)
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
    if any(findings.choices for findings in session.quantities):
        for lead, text in _MODELS.items():
            doc.say(text, lead)
    evidence = [findings.evidence for findings in session.quantities if findings.evidence]
    if any(arm.reconstruction_error is not None for arm in evidence):
        doc.say(_RECONSTRUCTION, "Reconstruction.")
    if any(arm.population for arm in evidence):
        doc.say(_POPULATION, "General population.")
    if protocol.aggregation == "rio" and any(q.scale.is_proportion for q in quantities):
        doc.say(_PRIOR_SAMPLE, "RIO's equivalent prior sample.")
    doc.say(_ANONYMITY, "Anonymity.")
    doc.say(f"{session.software}, session format {session.format}.", "Software.")
    doc.say(TSD_26, "Reference.")
