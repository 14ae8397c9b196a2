"""The statistics and rules of shelf-workshop. The names here are its documented interface."""

from elicitation_core.distributions.fitting import Fit, equivalent_prior_sample, fit, fit_all
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.distributions.pools import linear_pool, log_pool
from elicitation_core.errors import InputError
from elicitation_core.files.shelf_csv import read_shelf_csv
from elicitation_core.files.snippets import snippets
from elicitation_core.files.trial import read_survival
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.kaplan_meier import kaplan_meier
from elicitation_core.survival.scenario import scenario_test
from elicitation_core.version import __version__

__all__ = [
    "Arm",
    "Fit",
    "InputError",
    "Judgement",
    "__version__",
    "equivalent_prior_sample",
    "fit",
    "fit_all",
    "kaplan_meier",
    "linear_pool",
    "log_pool",
    "read_shelf_csv",
    "read_survival",
    "scenario_test",
    "snippets",
]
