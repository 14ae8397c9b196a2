"""Every survival model, by its name."""

from collections.abc import Iterable

from elicitation_core.errors import InputError
from elicitation_core.survival.cure import Cure
from elicitation_core.survival.lifetime import Lifetime
from elicitation_core.survival.lifetimes import ADDITIONAL, STANDARD
from elicitation_core.survival.splines import LINKS, Spline

# They are fitted in this order, so a model comes after those that it starts from.
LIFETIMES: dict[str, Lifetime] = {
    lifetime.name: lifetime
    for lifetime in (
        *STANDARD,
        *ADDITIONAL,
        *(Spline(link, inner) for link in LINKS for inner in (1, 2, 3)),
        *map(Cure, STANDARD),
        *map(Cure, ADDITIONAL),
    )
}

# Begins the name of a model that is fitted to both arms at once, as in "joint_weibull".
JOINT = "joint_"
_SURNAMES = "Weibull", "Gompertz"


def is_joint(name: str) -> bool:
    """Return whether a model's name is that of a joint fit to both arms."""
    return name.startswith(JOINT)


def family_of(name: str) -> str:
    """Return the name of a model's family, which is the same whether or not it is joint."""
    return name.removeprefix(JOINT)


def label_of(name: str) -> str:
    """Return a model's display name, such as "Log-normal" or "Joint log-normal"."""
    label = LIFETIMES[family_of(name)].label
    if not is_joint(name):
        return label
    return f"Joint {label if label in _SURNAMES else label.lower()}"


def kind_of(name: str) -> str:
    """Return a model's kind: "joint", "uploaded", or its family's, such as "spline"."""
    if is_joint(name):
        return "joint"
    return LIFETIMES[name].kind if name in LIFETIMES else "uploaded"


def named(models: str | Iterable[str]) -> list[str]:
    """Expand model names, kinds such as "standard", or "all" to model names in fitting order."""
    groups = {"all": list(LIFETIMES)}
    for name, lifetime in LIFETIMES.items():
        groups.setdefault(lifetime.kind, []).append(name)
    asked = [models] if isinstance(models, str) else list(models)
    if unknown := [name for name in asked if name not in groups | LIFETIMES]:
        raise InputError(
            f"There is no model “{unknown[0]}”. Choose from {', '.join([*groups, *LIFETIMES])}."
        )
    wanted = {name for each in asked for name in groups.get(each, [each])}
    return [name for name in LIFETIMES if name in wanted]
