"""The effect measures and pooling methods, and which suit which."""

MEASURES = {
    "RR": "Risk ratio",
    "OR": "Odds ratio",
    "RD": "Risk difference",
    "MD": "Mean difference",
    "SMD": "Standardised mean difference (Hedges' g)",
}
METHODS = {
    "reml-hk": "Random effects (REML, Hartung-Knapp)",
    "reml": "Random effects (REML)",
    "dl": "Random effects (DerSimonian-Laird)",
    "fixed": "Fixed effect (inverse variance)",
    "mh": "Fixed effect (Mantel-Haenszel)",
    "peto": "Fixed effect (Peto)",
}
RATIOS = ("RR", "OR")
RANDOM = ("reml-hk", "reml", "dl")

MEASURES_FOR = {"binary": ("RR", "OR", "RD"), "continuous": ("MD", "SMD")}
METHODS_FOR = {
    "RR": (*RANDOM, "fixed", "mh"),
    "OR": (*RANDOM, "fixed", "mh", "peto"),
    "RD": (*RANDOM, "fixed", "mh"),
    "MD": (*RANDOM, "fixed"),
    "SMD": (*RANDOM, "fixed"),
}
DEFAULT_MEASURE = {"binary": "RR", "continuous": "MD"}
DEFAULT_METHOD = "reml-hk"  # It suits every measure, and its interval allows for τ² being estimated.


def outcome_type(measure: str) -> str:
    return "binary" if measure in MEASURES_FOR["binary"] else "continuous"


def check(measure: str, method: str) -> None:
    """ValueError, in words for the user, unless the method suits the measure."""
    if measure not in MEASURES:
        raise ValueError(f"The measure must be one of: {', '.join(MEASURES)}.")
    if method not in METHODS_FOR[measure]:
        raise ValueError(f"The method for {measure} must be one of: {', '.join(METHODS_FOR[measure])}.")
