"""The spreadsheet formulas for each survival model."""

from collections.abc import Mapping
from typing import NamedTuple

from elicitation_core.survival.cure import Cure
from elicitation_core.survival.joint_models import JointLifetime
from elicitation_core.survival.lifetime import Lifetime
from elicitation_core.survival.models import Extrapolation, SurvivalModel
from elicitation_core.survival.splines import Spline

# Nearer to zero than this, the generalised gamma's Q makes the gamma function's terms cancel.
SMALL_Q = 0.01
# With s = Qw, its survival is then Φ(−(g₀(s)/Q + Q g₁(s) + Q³ g₂(s))) to 13 decimals. These are the
# power series of the three: g₀ = √(2(eˢ − 1 − s)), g₁ = ln(g₀')/g₀, and
# g₂ = (g₁'/g₀' − g₁²/2 + 1/12)/g₀.
_SERIES = (
    ("0", "1", "1/6", "1/36", "1/270", "1/2592", "17/544320", "11/5443200"),
    ("1/3", "-1/36", "-17/3240", "1/9720", "1/9072", "199/48988800"),
    ("13/1620", "119/38880", "-1583/1632960"),
)


def _score_term(j: int) -> str:
    """Return the formula, in Q, for the coefficient of w to the power j in that series."""
    terms = []
    for order, series in enumerate(_SERIES):
        if j < len(series) and series[j] != "0":
            power = j + 2 * order - 1
            terms.append(f"({series[j]})*q^{power}" if power else f"({series[j]})")
    return "+".join(terms)


SCORE_TERMS = [_score_term(j) for j in range(len(_SERIES[0]))]


class ModelFormula(NamedTuple):
    """A model's survival function in words, the forms that it can take, and its terms.

    The `terms` are formulas over the parameters p1, p2, ... on their transformed scale, after any
    cured share is set apart and any treatment effect added. Models of one `family` have the same.
    """

    survival: str
    forms: tuple[str, ...]
    terms: Mapping[str, str]
    family: str = ""


def _simple(survival: str, form: str, intercept: str, slope: str, **more: str) -> ModelFormula:
    terms = {"form": f'"{form}"', "intercept": intercept, "slope": slope, **more}
    return ModelFormula(survival, (form,), terms)


_NEAR = f"ABS(p3)<{SMALL_Q}"
STANDARD = {
    "exp": _simple("exp(−rate × t)", "hazard", "p1", "1"),
    "weibull": _simple("exp(−(t/scale)^shape)", "hazard", "-EXP(p1)*p2", "EXP(p1)"),
    "gamma": _simple("1 − P(shape, rate × t)", "upper gamma", "p2", "1", shape="EXP(p1)"),
    "gompertz": _simple(
        "exp(−rate × (exp(shape × t) − 1)/shape)", "Gompertz", "p2", "1", growth="p1"
    ),
    "llogis": _simple("1/(1 + (t/scale)^shape)", "odds", "-EXP(p1)*p2", "EXP(p1)"),
    "lnorm": _simple("Φ((meanlog − ln t)/sdlog)", "normal", "-p1/EXP(p2)", "1/EXP(p2)"),
    "gengamma": ModelFormula(
        "1 − P(1/Q², x) if Q > 0, or else P(1/Q², x), with x = exp(Q (ln t − mu)/sigma)/Q²",
        ("upper gamma", "lower gamma", "normal"),
        {
            "form": f'IF({_NEAR},"normal",IF(p3>0,"upper gamma","lower gamma"))',
            "intercept": f"IF({_NEAR},-p1/EXP(p2),-p1*p3/EXP(p2)-LN(p3^2))",
            "slope": f"IF({_NEAR},1,p3)/EXP(p2)",
            "shape": f"IF({_NEAR},1,1/p3^2)",
            "q": f"IF({_NEAR},IF(ABS(p3)<0.000001,0.000001,p3),0)",
        },
    ),
}
_SPLINES = {"hazard": "exp(−exp(z))", "odds": "1/(1 + exp(z))", "normal": "Φ(−z)"}
_UPLOADED = ModelFormula("the uploaded table", ("table",), {"form": '"table"'}, "uploaded")


def formula_of(lifetime: Lifetime) -> ModelFormula:
    """Return the spreadsheet formulas of a standard, spline, cure or joint model."""
    if isinstance(lifetime, JointLifetime):
        return formula_of(lifetime.base)
    if isinstance(lifetime, Cure):
        uncured = formula_of(lifetime.uncured)
        mixed = f"theta + (1 − theta) × Sᵤ, where Sᵤ = {uncured.survival}"
        return uncured._replace(survival=mixed)
    if isinstance(lifetime, Spline):
        link = lifetime.link.name
        words = f"{_SPLINES[link]}, where z is flexsurv's natural cubic spline in ln t"
        return _simple(words, link, "p1", "p2")._replace(family=f"spline_{link}")
    return STANDARD[lifetime.name]._replace(family=lifetime.name)


def formula_for(model: Extrapolation) -> ModelFormula:
    """Return the spreadsheet formulas of a fitted model or an uploaded curve."""
    return formula_of(model.lifetime) if isinstance(model, SurvivalModel) else _UPLOADED


def _continued_fraction(levels: int) -> str:
    """Return Legendre's continued fraction for x^a exp(−x)/Γ(a, x), as a formula.

    Ten levels give ten digits where it is used.
    """
    formula = f"x+{2 * levels + 1}-shape"
    for i in range(levels, 0, -1):
        formula = f"x+{2 * i - 1}-shape-{i}*({i}-shape)/({formula})"
    return formula


# Each form's working columns. Where nearly all have died, 1 − P has lost its digits.
_GAMMA = {
    "x": ("Gamma: x = exp(z)", "IF(shape>0,EXP(MAX(MIN(z,500),-500)),0)"),
    "lower": (
        "Gamma: P(shape, x)",
        "IF(shape>0,IF(z<-40,EXP(shape*z-GAMMALN(shape+1)),"
        "GAMMADIST(MIN(x,2*shape+800),shape,1,TRUE)),0)",
    ),
    "fraction": (
        "Gamma: continued fraction, in the far tail",
        f"IF(AND(lower>0.99999,x>2),{_continued_fraction(10)},0)",
    ),
}
_TABLE = {
    "step": ("Table: interval", "MIN(MATCH(t,INDEX(table,timerow,0),1),points-1)"),
    "along": (
        "Table: share of the interval",
        "(t-INDEX(table,timerow,step))/(INDEX(table,timerow,step+1)-INDEX(table,timerow,step))",
    ),
}
STEPS = {"upper gamma": _GAMMA, "lower gamma": _GAMMA, "table": _TABLE}


class Form(NamedTuple):
    """The formulas for a cumulative hazard, and for its hazard rate.

    In the latter, h is the cumulative hazard, `rise` is dz/dt and `steepness` is d score/dz.
    """

    cumulative: str
    rate: str


_GAMMA_RATE = "ABS(rise)*EXP(MIN(shape*z-x-GAMMALN(shape)+h,500))"
_TABLE_RISE = "(INDEX(table,drawrow,step+1)-INDEX(table,drawrow,step))"
# None of these can overflow.
FORMS = {
    "hazard": Form("EXP(MIN(z,500))", "rise*h"),
    "odds": Form("MAX(z,0)+LN(1+EXP(-ABS(z)))", "rise/(1+EXP(MIN(-z,500)))"),
    "normal": Form(
        "IF(score<35,-LN(NORMSDIST(-score)),"
        "score^2/2+LN(2*PI()*score^2)/2-LN(1-1/score^2+3/score^4-15/score^6+105/score^8))",
        "rise*steepness*EXP(MIN(h-score^2/2,500))/SQRT(2*PI())",
    ),
    # tanh(y/2)(exp(y) + 1) is exp(y) − 1, with all its digits when y is small.
    "Gompertz": Form(
        "EXP(intercept)*IF(growth=0,t,TANH(growth*t/2)*(EXP(MIN(growth*t,500))+1)/growth)",
        "EXP(MIN(intercept+growth*t,500))",
    ),
    "upper gamma": Form(
        "IF(fraction>0,x-shape*z+GAMMALN(shape)+LN(fraction),-LN(MAX(1-lower,1E-300)))",
        _GAMMA_RATE,
    ),
    "lower gamma": Form(
        "IF(z<-40,GAMMALN(shape+1)-shape*z,IF(lower>0,-LN(lower),EXP(500)))", _GAMMA_RATE
    ),
    "table": Form(
        f"INDEX(table,drawrow,step)+along*{_TABLE_RISE}",
        f"{_TABLE_RISE}/(INDEX(table,timerow,step+1)-INDEX(table,timerow,step))",
    ),
}


def switch(name: str, cases: Mapping[str, str]) -> str:
    """Return a formula that gives the case for the text in a named cell, or else 0.

    >>> switch("form", {"odds": "x", "normal": "y"})
    'IF(form="odds",x,IF(form="normal",y,0))'
    """
    formula = "0"
    for text, case in reversed(list(cases.items())):
        formula = f'IF({name}="{text}",{case},{formula})'
    return formula
