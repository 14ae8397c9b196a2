"""The record's account of its methods, in enough detail to repeat them."""

from elicitation_core.report.document import Document
from elicitation_core.workshop.asking import FORMATS
from elicitation_core.workshop.session import Session

_PROTOCOL = (
    "Except for the departures listed above, the workshop followed SHELF as set out in section 4 "
    "of TSD 26. The experts judged every quantity in private before any discussion. For each "
    "quantity they then {steps}, could revise, discussed significant disagreements, and agreed "
    "RIO's probabilities. The software withheld other experts' values from each expert until "
    "that expert had answered or declined every quantity."
)
_ASKING = {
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
    "S(T) is drawn from RIO's distribution, joined to that draw by a Gaussian copula. Beyond the "
    "data its hazard is the general population's, if there is a life table, plus k times the "
    "model's, with k ≥ 0 chosen so that it passes through S(T).",
}
_CONDITIONAL = (
    "The band for survival among those alive at the end of the data, t₀, is for exp(−λ(T − t₀))."
)
_FITTING = {
    "Fitting.": "Distributions minimise the sum of squared differences between stated and fitted "
    "cumulative probabilities. An expert's is fitted on their own limits, and RIO's on the "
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
    doc.say(_PROTOCOL.format(steps=steps), "Protocol.")
    for name in dict.fromkeys(quantity.method.format for quantity in quantities):
        doc.say(_ASKING[name], f"{FORMATS[name]}.")
    for lead, text in ((_SURVIVAL if session.has_survival else {}) | _FITTING).items():
        doc.say(text, lead)
    if any(quantity.survival and quantity.survival.given for quantity in quantities):
        doc.say(_CONDITIONAL, "Conditional survival.")
    if any(findings.choices for findings in session.quantities):
        for lead, text in _MODELS.items():
            doc.say(text, lead)
    evidence = [findings.evidence for findings in session.quantities if findings.evidence]
    if any(arm.reconstruction_error is not None for arm in evidence):
        doc.say(_RECONSTRUCTION, "Reconstruction.")
    if any(arm.population for arm in evidence):
        doc.say(_POPULATION, "General population.")
    if any(quantity.scale.is_proportion for quantity in quantities):
        doc.say(_PRIOR_SAMPLE, "RIO's equivalent prior sample.")
    doc.say(_ANONYMITY, "Anonymity.")
    doc.say(f"{session.software}, session format {session.format}.", "Software.")
    doc.say(TSD_26, "Reference.")
