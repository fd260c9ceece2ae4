"""Words that the summaries of several results share."""

from guiapp.quality.registry import objective_named
from guiapp.runtime.text import counted, format_q


def counted_communities(count: int) -> str:
    return counted(count, "community", "communities")


def score_text(objective: str, score: float) -> str:
    return f"{objective_named(objective).symbol} = {format_q(score)}"
