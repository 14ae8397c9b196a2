"""The ways of asking. A method reads typed fields into a statement, which is what is stored."""

from typing import Annotated

from pydantic import Field

from shelf_workshop.workshop.questions.asking.bins import BinMethod, Bins
from shelf_workshop.workshop.questions.asking.four_step import FourStep, FourStepMethod
from shelf_workshop.workshop.questions.asking.prior_sample import PriorSample, PriorSampleMethod
from shelf_workshop.workshop.questions.asking.quantiles import QuantileMethod, Quantiles

Method = Annotated[
    QuantileMethod | BinMethod | PriorSampleMethod | FourStepMethod, Field(discriminator="format")
]
Statement = Annotated[Quantiles | Bins | PriorSample | FourStep, Field(discriminator="format")]

FORMATS = {
    "quartiles": "Quartiles",
    "tertiles": "Tertiles",
    "quantiles": "Chosen percentiles",
    "intervals": "Probabilities of fixed intervals",
    "roulette": "Roulette: chips in bins",
    "prior_sample": "Equivalent prior sample",
    "four_step": "Four steps: lowest, highest, best and confidence",
}
