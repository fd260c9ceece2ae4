"""Conditions in a table's filter, such as `core >= 3`."""

import operator
import re
from collections.abc import Mapping

import numpy as np

from guiapp.model.tables.cells import Cells, words_of
from guiapp.runtime.arrays import Bools

_COMPARISONS = {
    ">=": operator.ge, "≥": operator.ge, "<=": operator.le, "≤": operator.le,
    ">": operator.gt, "<": operator.lt, "=": operator.eq,
}  # fmt: skip
_NUMBER = r"[-−]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e-?[0-9]+)?"


def meeting_conditions(text: str, numeric: Mapping[str, Cells], count: int) -> tuple[Bools, list[str]]:
    """The rows that meet the conditions on these columns, and the other words of the text."""
    columns = {" ".join(words_of(name)): cells for name, cells in numeric.items() if words_of(name)}
    names = "|".join(map(re.escape, columns))
    condition = re.compile(rf"(?<!\S)({names}) ?({'|'.join(_COMPARISONS)}) ?({_NUMBER})(%?)(?!\S)")
    kept, plain = np.ones(count, bool), " ".join(words_of(text))
    for name, sign, number, percent in condition.findall(plain):
        bound = float(number.replace("−", "-")) / (100 if percent else 1)
        kept &= _COMPARISONS[sign](columns[name].values.to_numpy(zero_copy_only=False), bound)
    return kept, condition.sub("", plain).split()
