"""Scores for a person to read."""

from claimwatch.evaluation.metrics import Calibration
from claimwatch.evaluation.scores import Scores
from claimwatch.templating import templates


def summary(scores: Scores) -> str:
    return templates().get_template("evaluation/scores.txt").render(scores=scores).strip()


def reliability_plot(calibration: Calibration) -> str:
    """An SVG of how often claims were true, against the confidence that they were given."""
    return templates().get_template("evaluation/reliability.svg").render(calibration=calibration)
