"""The six features of Schätzle and Booth (2019), as queries on IcePaHC's matrix clauses.

They name roles, which schemes.py turns into the labels of each annotation scheme. The authors' own
queries were not available. docs/methods.md compares the values.
"""

from .patterns import FINITE
from .treebank import Feature
from .trees import Tree

SUBJECT, OBJECT, NONFINITE = "<subject>", "<object>", "<nonfinite>"


def dative_subject(clause: Tree) -> bool:
    """The subject's own words are dative. A dative inside a modifier does not count."""
    return clause.find(SUBJECT, empty=True).has("<dative>", empty=True)


def overt_expletive(clause: Tree) -> bool:
    """Expletive það. One that is coindexed with a later clause refers to it, and does not count."""
    subject = clause.find(SUBJECT, empty=True)
    if not subject.has("<expletive>", empty=True):
        return False
    index = subject.label.rpartition("-")[2]
    link = "=" if clause.scheme == "french" else "-"  # elsewhere "=" marks a gapped clause
    nodes = clause.walk(empty=True)
    return not (index.isdigit() and any(node.fits(f"[CI]P*{link}{index}") for node in nodes))


def fronted(clause: Tree) -> list[Tree]:
    """What is pronounced before the finite verb, conjunctions aside."""
    earlier = clause.before(FINITE, empty=True)
    return [node for node in earlier if node.overt and not node.fits("<conjunction>")]


def verb_first(clause: Tree) -> bool:
    """Nothing is fronted, and no subject is elided under coordination."""
    return not fronted(clause) and not clause.find(SUBJECT, empty=True).word.startswith("*con*")


def subject_first(clause: Tree) -> bool:
    """The subject, overt or empty, precedes the finite verb."""
    return clause.precedes(SUBJECT, FINITE, empty=True)


def verb_and_object(clause: Tree) -> bool:
    """There is a non-finite verb and a pronounced direct object."""
    return clause.has(NONFINITE, empty=True) and clause.find(OBJECT, empty=True).overt


def verb_before_object(clause: Tree) -> bool:
    return clause.precedes(NONFINITE, OBJECT, empty=True)


def stylistic_fronting(clause: Tree) -> bool:
    """A non-finite verb, particle or negation alone fills the place before the finite verb.

    The subject may follow the verb. Asking for an empty one, as the textbook definition does,
    gives values far from the authors'.
    """
    light = clause.all(f"{NONFINITE}|<particle>")
    return bool(light) and fronted(clause) == light[:1]


POSTER_FEATURES = {
    "SbjDat": Feature(dative_subject),
    "OvertExpl": Feature(overt_expletive),
    "V1": Feature(verb_first),
    "SbjPrefinite": Feature(subject_first),
    "VO": Feature(verb_before_object, among=verb_and_object),
    "StylisticFronting": Feature(stylistic_fronting),
}


_GENRES = {
    "nar-": "narrative",
    "rel-": "religious",
    "bio-": "biography",
    "sci-": "science",
    "law-": "law",
}


def broad_genre(genre: str) -> str:
    """IcePaHC's genres read nar-sag, rel-ser: the part before the hyphen is the broad class."""
    return _GENRES.get(genre[:4], genre)
