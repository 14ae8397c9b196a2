"""Writes the methods of the extrapolation: briefly for the report, and in full for the record."""

from collections import Counter

from elicitation_core import numbers
from elicitation_core.numbers import amount, capitalised, count_in_words, listed, stated_percent
from elicitation_core.survival.catalogue import LIFETIMES, family_of, kind_of
from elicitation_core.survival.proposal import AIC_GAP, LEAST_OVERLAP, WIDEST_AIC_GAP
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections import models
from shelf_workshop.documents.sections.extrapolations import Extrapolations, curve_name
from shelf_workshop.presentation import gains

_KINDS = {
    "standard": "standard parametric model",
    "spline": "Royston-Parmar spline",
    "cure": "mixture cure model",
}
_SELECTION = (
    "Each model was assessed on its fit to the trial data, its hazard and its predicted survival "
    "(steps 1 to 3 of TSD 26, section 3.5.1.1). The experts judged survival at a fixed time after "
    "the start of follow-up, called the elicitation time. Between the end of follow-up and that "
    "time, a model's hazard had to change as the experts expected. Its predicted survival at that "
    "time had to be consistent with the elicited distribution: the two 90% intervals had to "
    f"overlap, by at least {numbers.whole_percent(LEAST_OVERLAP)} of the narrower one. For fit, "
    f"its Akaike information criterion (AIC) had to be within {AIC_GAP} of the best model with an "
    f"acceptable hazard and survival, and never more than {WIDEST_AIC_GAP} above the lowest of "
    "all. Cure models were excluded if the cure fraction could not be estimated reliably. Only "
    "one reason is reported for each exclusion, although several may apply. TSD 26 does not "
    "specify these thresholds."
)
_ANALYSES = (
    "The experts' judgements were used in three ways. In the fitted analysis, they informed only "
    "the choice of model. In the calibrated analysis, each curve followed the fitted model to the "
    "end of follow-up, and its hazard was then adjusted smoothly so that survival at the "
    "elicitation time had the elicited distribution; this method is not part of TSD 26. In the "
    "Bayesian analysis, the model was fitted to the trial data and the elicited distribution "
    "together, which counts the trial data twice because they had also informed the experts' "
    "judgements."
)
_GAIN = "The gain was the intervention's mean survival minus the comparator's."
_FLOOR = (
    "The extrapolated hazard was never lower than that of the general population, which was taken "
    "from the life table."
)
_SPLINES = (
    "Spline knots were placed at equally spaced quantiles of the log event times, and parameter "
    "samples that gave a negative hazard were discarded. Where a life table was used, cure models "
    "were fitted as relative survival models. General population mortality then applied from time "
    "zero, and was included in the likelihood for their AIC."
)
_JOINT = (
    "A joint model has one treatment coefficient on the location parameter, and the arms share its "
    "other parameters and any knots. Its AIC was compared with the sum of the two separate AICs. "
    "It was carried forward in both arms or in neither, and each probabilistic sample used the "
    "same parameters for both arms."
)
_CALIBRATION = (
    "Each probabilistic sample followed one draw of the model's parameters to the end of "
    "follow-up, t₀. Its survival at the elicitation time, S(T), was drawn from the elicited "
    "distribution, and linked to S(t₀) by a Gaussian copula with correlation r = min(0.95, w₀/w). "
    "Here w₀ is the range from the 10th to the 90th percentile of log S(t₀) in the model, and w is "
    "that of log S(T) in the elicited distribution; for conditional survival, r = 0. If a sampled "
    "S(T) was higher than its curve could reach from S(t₀), it was exchanged with the S(T) of "
    "another sample, which leaves the distributions of S(t₀) and S(T) unchanged. If no exchange "
    "was possible, new parameters were drawn or, as a last resort, S(T) was lowered to the highest "
    "attainable value. Beyond t₀, the hazard was the model's hazard times a multiplier, plus the "
    "general population hazard if a life table was used. The multiplier started at the value that "
    "avoided a jump in the hazard at t₀, and moved smoothly towards a constant, chosen so that the "
    "curve passed through S(T). The deterministic curve used the maximum likelihood estimates and "
    "the elicited median."
)
_BAYESIAN = (
    "The parameters maximised the log-likelihood plus the log density of the elicited distribution "
    "at the model's S(T), and their covariance was taken from the Hessian (TSD 26, section 3.6). "
    "This requires a density with a smooth peak, so any other elicited distribution was "
    "approximated by a beta distribution."
)
_DEPENDENCE = (
    "For arms that were fitted separately, the model parameters were sampled independently, so the "
    "experts' opinion did not alter the uncertainty within the trial's follow-up. In the "
    "calibrated analysis, a correlation between the arms was applied only to the part of the "
    "uncertainty in S(T) that did not come from those parameters. If the experts gave a "
    "concordance probability c, this correlation was chosen to bring the overall Gaussian "
    "correlation between the arms' values of S(T) as close as possible to sin(π(c − ½)). Otherwise "
    "it was zero. Within an arm, the samples of different endpoints were paired by rank to give "
    "the required correlation. The correlations used are stated with the results."
)
_SCENARIOS = {
    "models": "the other models carried forward",
    "waning": "waning of the treatment effect",
    "pool": "the average of the experts' individual distributions (the linear pool)",
    "without": "the linear pool with each expert left out in turn",
}
_WANING = (
    "In the waning scenario, the intervention's hazard moved linearly to the comparator's between "
    "the two times that the experts gave, starting no earlier than the end of follow-up. If the "
    "intervention's hazard was already the higher of the two, it was left unchanged."
)
_INDIRECT = (
    "The hazard for an indirect comparator was the reference arm's hazard multiplied by a constant "
    "hazard ratio, and was never below the general population's if a life table was used. The "
    "ratio was sampled from a log-normal distribution that matched its estimate and 95% interval, "
    "or from the samples supplied."
)
_EARLIER = (
    "Models were assessed in the three steps of TSD 26, section 3.5.1.1: fit to the trial data, "
    "the shape of the hazard, and survival at the elicitation time. Each of 10,000 probabilistic "
    "samples followed one draw of the model to the end of follow-up. Its survival at the "
    "elicitation time was drawn from the elicited distribution, and linked to that draw by a "
    "Gaussian copula; this calibration is not part of TSD 26."
)
_EARLIER_SMOOTH = (
    "Beyond follow-up, the hazard was the general population's, if a life table was used, plus a "
    "multiple of the model's that moved smoothly to the constant k that took the curve through the "
    "elicited value. A model could also be excluded if k was outside ¼ to 4, if its calibrated "
    "hazard first moved against the experts' expectation, or if a better-fitting model gave almost "
    "the same mean. The deterministic curve passed through the elicited median. The tabulated "
    "means are not capped at overall survival."
)
_EARLIER_CONSTANT = (
    "Beyond follow-up, the hazard was the general population's, if a life table was used, plus the "
    "model's multiplied by the constant that took the curve through the elicited value."
)


def _candidates(found: Extrapolations) -> str:
    """Describe the models that were fitted."""
    kinds = Counter(map(kind_of, models.model_labels(found.curves)))
    fitted = [count_in_words(kinds[kind], noun) for kind, noun in _KINDS.items() if kinds[kind]]
    said = f"{capitalised(listed(fitted))} were fitted to each arm by maximum likelihood."
    if kinds["joint"]:
        said += (
            " The standard and spline models were also fitted jointly to the two arms of a "
            "comparison, with a coefficient for treatment."
        )
    if kinds["uploaded"]:
        said += " Curves that the study team had fitted elsewhere were also assessed."
    return said


def _conventions(found: Extrapolations) -> str:
    """Say whose parameterisations the fitted models follow, and how their intervals were found."""
    families = map(family_of, models.model_labels(found.curves))
    fitted = [LIFETIMES[name] for name in families if name in LIFETIMES]
    conventions = list(dict.fromkeys(model.convention for model in fitted if model.convention))
    own = list(dict.fromkeys(model.label for model in fitted if not model.convention))
    exceptions = f" (except {listed(own)})" if own else ""
    return (
        f"The models were parameterised as in {listed(conventions)}{exceptions}. Parameters were "
        "sampled from their asymptotic normal distribution on the transformed scale, with robust "
        "variances for weighted data."
    )


def _outcomes(found: Extrapolations) -> str:
    """Describe how life-years, gains and their intervals were computed."""
    assert found.results
    results, appraisals = found.results, [found.member(arm).choice.appraisal for arm in found.arms]
    horizons = dict.fromkeys(numbers.years(arm.result.horizon) for arm in found.arms)
    rates = dict.fromkeys(stated_percent(arm.result.discount) for arm in found.arms)
    said = [
        f"Mean survival was the area under the curve to {' or '.join(horizons)}, with and without "
        f"discounting at {' or '.join(rates)} a year."
    ]
    if found.comparisons:
        said.append(_GAIN)
    said.append(
        f"Means and 90% intervals were estimated from {results.draws:,} probabilistic samples. "
        "Results described as deterministic instead come from a single curve for each arm, based "
        "on the parameter estimates and the elicited median."
    )
    if any(matched := [appraisal.population for appraisal in appraisals]):
        said.append(_FLOOR if all(matched) else f"{_FLOOR} Some curves had no life table.")
    if ratios := dict.fromkeys(amount(each.smr) for each in appraisals if each.smr != 1):
        said.append(
            f"The life table had a standardised mortality ratio of {' or '.join(ratios)} applied."
        )
    if names := capitalised(found.capped_endpoints):
        said.append(f"{names} could not exceed overall survival in the same arm.")
    kinds = {scenario.kind for each in found.comparisons for scenario in each.result.scenarios}
    if scenarios := [words for kind, words in _SCENARIOS.items() if kind in kinds]:
        said.append(f"The scenario analyses were as follows: {'; '.join(scenarios)}.")
    return " ".join(said)


def _write_earlier(doc: Document, found: Extrapolations) -> None:
    """Describe the methods of the earlier releases with which some models were chosen."""
    by_method: dict[str, list[str]] = {}
    for member in found.earlier_curves:
        method = _EARLIER_CONSTANT if member.choice.predates_base_cases else _EARLIER_SMOOTH
        if (ratio := member.choice.appraisal.smr) != 1:
            method += f" A standardised mortality ratio of {amount(ratio)} was applied."
        by_method.setdefault(method, []).append(curve_name(member))
    for method, names in by_method.items():
        which = "" if len(names) == len(found.curves) else f" for {'; '.join(names)}"
        doc.say(f"{_EARLIER} {method}", f"Models chosen with an earlier release{which}.")


def write(doc: Document, found: Extrapolations, in_brief: bool = False) -> None:
    """Write the subsection on how the models were fitted, chosen and used, if any were chosen."""
    if not found.curves:
        return
    doc.subsection("Extrapolation")
    details = "" if in_brief else f" {_conventions(found)} {_SPLINES}"
    doc.say(_candidates(found) + details, "Candidate models.")
    if not in_brief and "joint" in map(kind_of, models.model_labels(found.curves)):
        doc.say(_JOINT, "Joint models.")
    if len(found.earlier_curves) < len(found.curves):
        doc.say(_SELECTION, "Model selection.")
    if found.results and found.arms:
        doc.say(f"{_ANALYSES} {base_case(found)}" if found.is_calibrated else "", "Analyses.")
        doc.say(_outcomes(found), "Outcomes.")
        if not in_brief:
            _write_details(doc, found)
    _write_earlier(doc, found)


def base_case(found: Extrapolations) -> str:
    """Return the sentence that names the base-case analysis."""
    assert found.results
    return f"The base case was the {gains.in_sentence(found.results.base_case)} analysis."


def _write_details(doc: Document, found: Extrapolations) -> None:
    assert found.results
    if found.is_calibrated:
        doc.say(_CALIBRATION, "Calibration.")
        doc.say(_BAYESIAN, "Bayesian analysis.")
        doc.say(_DEPENDENCE, "Correlation.")
    kinds = {scenario.kind for each in found.comparisons for scenario in each.result.scenarios}
    if kinds:
        sampled = (
            f"Results for other models and for any pools used {found.results.scenario_draws:,} "
            "samples, so they have more Monte Carlo error than the base case."
        )
        doc.say(f"{sampled} {_WANING if 'waning' in kinds else ''}".strip(), "Scenarios.")
    if any(each.result.indirect for each in found.comparisons):
        doc.say(_INDIRECT, "Indirect comparators.")
