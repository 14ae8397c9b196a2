"""Experts and aggregations compared in charts."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from elicitation_core.scoring.classical import DecisionMaker
from elicitation_core.scoring.comparison import (
    LABELS,
    Comparison,
    Measures,
    compare,
    compare_groups,
)
from elicitation_core.scoring.study import Study
from shelf_workshop.charts import measures, scores
from shelf_workshop.charts.measures import (
    ACCURACY,
    ALRE,
    CALIBRATION,
    COMBINED,
    INFORMATION,
    WIDTH,
    Measure,
)
from shelf_workshop.charts.spec import Chart
from shelf_workshop.declared_text import public
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.meeting.subpanels import subpanel_name
from shelf_workshop.workshop.queries.scores import Panel, by_performance

CAPTIONS = {
    "accuracy": "Statistical accuracy against information",
    "idea": "The Classical Model's measures against IDEA's",
    "seeds": "Experts and aggregations on each seed",
    "targets": "Experts and aggregations on each target",
    "groups": "Each aggregation's scores across groups",
}


_HELD_OUT = (
    "Performance-weighted pools were cross-validated, by leaving out one seed question at a time."
)


NOTES = {
    "accuracy": "Experts and methods of aggregation that performed better lie towards the top "
    f"right. {_HELD_OUT}",
    "idea": "The Classical Model's measure is on the vertical axis, and IDEA's is on the "
    "horizontal axis. Calibration counts only how many true values fell inside the ranges, "
    "whereas statistical accuracy also reflects where they fell.",
    "seeds": _HELD_OUT,
    "targets": "Performance weights were calculated from all the seed questions.",
    "groups": "Each group is aggregated from its own answers, and scored on the whole panel's "
    f"ranges. {_HELD_OUT}",
}


AGAINST_IDEA = ((ACCURACY, CALIBRATION), (INFORMATION, WIDTH), (COMBINED, ALRE))


@dataclass(frozen=True, eq=False)
class ScoreCharts:
    """A study's charts. Without a `panel` it has no units, no RIO and no groups."""

    study: Study
    rule: Rule
    makers: Mapping[str, DecisionMaker]
    panel: Panel | None = None

    @property
    def can_compare(self) -> bool:
        """Return whether there are enough seeds and quantiles to compare aggregation methods."""
        return len(self.study.seeds) > 1 and len(self.study.levels) > 1

    @cached_property
    def comparison(self) -> Comparison:
        """Return the experts' and aggregation methods' scores on the seeds, cross-validated."""
        others = self.panel.others if self.panel else None
        return compare(self.study, others, self.rule.overshoot, self.rule.power)

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        """Return the scored experts in each subpanel, or {} if subpanels cannot be compared."""
        scored = self.study.scored_experts
        found = {}
        for number, group in enumerate(self.panel.subpanels if self.panel else (), 1):
            if members := [who for who in group if who in scored]:
                found[subpanel_name(number)] = members
        return found if len(found) > 1 and self.can_compare else {}

    @cached_property
    def _by_group(self) -> dict[str, dict[str, Measures]]:
        return compare_groups(self.study, self.groups, self.rule.overshoot, self.rule.power)

    @property
    def targets(self) -> list[int]:
        """Return the indices of the items that were answered and have no true value.

        That includes a seed whose true value is still to come.
        """
        pooled = zip(self.study.items, self.makers["equal"].quantiles, strict=True)
        return [
            i
            for i, (item, row) in enumerate(pooled)
            if item.realisation is None and not np.isnan(row).any()
        ]

    @property
    def _pools(self) -> tuple[str, str]:
        """Return the names of the two pools to draw: equal and performance weights."""
        return "equal", by_performance(self.makers, self.rule)

    def note(self, kind: str) -> str:
        """Return the explanatory note to print under one kind of figure, or "" for none."""
        return public(NOTES[kind]) if self.can_compare or kind == "targets" else ""

    def item(self, index: int) -> Chart:
        """Chart the experts' and pools' answers to the seed or target at this index."""
        study = self.study
        asked = self.panel.questions[index] if self.panel else None
        scale, rio = (asked.quantity.scale, asked.rio) if asked else (scores.UNSCALED, None)
        if index not in study.seeds:
            makers = {LABELS[name]: self.makers[name] for name in self._pools}
            return scores.on_target(study, makers, index, scale, rio)
        equal, weighted = (LABELS[name] for name in self._pools)
        pools = {equal: self.makers["equal"].quantiles[index]}
        if self.can_compare:
            pools[weighted] = self.comparison.quantiles[weighted][study.seeds.index(index)]
        if rio:
            pools[scores.RIO] = rio.ppf(study.levels)
        return scores.on_seed(study, pools, index, scale)

    def against(self, up: Measure = ACCURACY, across: Measure = INFORMATION) -> Chart:
        """Chart one performance measure against another, for each expert and aggregation."""
        return measures.against(up, across, self.comparison, self.study.levels)

    def across_groups(self, measure: Measure) -> Chart:
        """Chart one performance measure for each aggregation method in each subpanel."""
        return measures.across_groups(measure, self._by_group, self.comparison, self.study.levels)
