"""The record's account of its methods, in enough detail to repeat them."""

from elicitation_core.report.document import Document
from elicitation_core.workshop.session import Session

_METHODS = {
    "Protocol.": "Except for the departures listed above, the workshop followed section 4 of "
    "TSD 26. The experts judged every quantity "
    "in private before any discussion. For each quantity they then discussed the hazard, saw "
    "one another's judgements with the scenario band, could revise, discussed significant "
    "disagreements, and agreed RIO's probabilities. The software withheld other experts' values "
    "and the band from each expert until that expert had answered or declined every quantity.",
    "Individual judgements.": "Each expert gave a lower and an upper plausible limit, then a "
    "median, then two quartiles, and confirmed that they had no favourite among the four ranges. "
    "They were challenged if a quartile was nearer its limit than the median, or if the upper "
    "limit exceeded the trial's last upper confidence limit.",
    "Kaplan-Meier estimates.": "The 95% limits are pointwise, computed on the log scale and "
    "capped at 100%. The variance is Greenwood's, or the infinitesimal jackknife's for weighted "
    "data. An interval's hazard is 1 − S(end) / S(start).",
    "Scenario test.": "S(T) = S(t*) exp(−λ(T − t*)), where λ is the number of events after t* "
    "divided by the time at risk. log S(t*) is normal, truncated at S = 1, and log λ is an "
    "independent normal with standard error 1/√events, or the sandwich estimate for weighted "
    "data. This reproduces Figure 4 of TSD 26, whose Appendix A.2 describes a normal on λ itself. "
    "The band is the central 95% interval, computed by numerical integration.",
    "Fitting.": "Distributions minimise the sum of squared differences between stated and fitted "
    "cumulative probabilities. RIO's is fitted between 0 and 1 unless the group set limits, and "
    "a skew-normal is truncated to that range and fitted as truncated. Each expert's is a beta "
    "between their own limits, and the linear pool is the average of these. A beta between "
    "limits L and U is the distribution of L + (U − L)B, where B is a standard beta variable.",
    "Equivalent prior sample.": "This is the sum of the two shape parameters of a beta on 0 to 1, "
    "fitted to RIO's probabilities or to a pool's 10th, 25th, 50th, 75th and 90th percentiles.",
    "Anonymity.": "In quoted text, experts' names are replaced by “[an expert]”, and letters "
    "written as “Expert B” are changed to those of this record.",
}
TSD_26 = (
    "Oakley JE, Ren S, Forsyth JE, Gosling JP, Wilson K, Latimer N, Rutherford MJ, Uttley L, "
    "Fotheringham J. NICE DSU Technical Support Document 26: Expert elicitation for long-term "
    "survival outcomes. 2025."
)


def write(doc: Document, session: Session) -> None:
    doc.section("Methods and software")
    for lead, text in _METHODS.items():
        doc.say(text, lead)
    doc.say(f"{session.software}, session format {session.format}.", "Software.")
    doc.say(TSD_26, "Reference.")
