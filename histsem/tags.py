"""Parts of speech: one name for each across tag sets, and one tag for each word."""

import re
from functools import cache

import pandas as pd

# Universal, Penn, CLAWS (COHA) and STTS spellings. The first match wins.
_CLASSES = {
    "PROPN": r"propn|proper.*|nnps?|np[12rs]?s?|np[dm]\d|ne",
    "NOUN": r"nouns?|n|ns|nn.*",
    "AUX": r"aux|md|vm.*",
    "VERB": r"verbs?|v|v[abdhv].*",
    "ADV": r"adv|adverbs?|r[bgr].*",
    "ADJ": r"adj.*|jj.*",
}


@cache
def universal_tag(tag: str) -> str:
    """Name a tag as Universal Dependencies does; tags of other classes only change case.

    >>> [universal_tag(tag) for tag in ("nn1", "VBD", "np", "rr", "det")]
    ['NOUN', 'VERB', 'PROPN', 'ADV', 'DET']
    """
    first = re.split(r"[_@%\s]", tag.strip().lower())[0]  # COHA lists rival tags: nn1_vv0
    return next((k for k, v in _CLASSES.items() if re.fullmatch(v, first)), first.upper())


def majority_tags(counts: pd.DataFrame) -> pd.Series:
    """From rows of word, pos and count: each word's tag with more than half of its uses."""
    uses = counts.assign(pos=counts["pos"].map(universal_tag)).groupby(["word", "pos"])["count"]
    totals = uses.sum()
    winners = totals[totals > totals.groupby(level="word").transform("sum") / 2]
    return winners.reset_index("pos")["pos"].astype(object)
