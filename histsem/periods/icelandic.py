"""The six features of Schätzle and Booth (2019), as queries on IcePaHC's matrix clauses.

The authors' own queries were not available. docs/methods.md compares the values.
"""

from .treebank import Feature
from .trees import FINITE, Tree

NONFINITE = "VB|VBN|VAN|BE|BEN|BAN|HV|HVN|HAN|DO|DON|DAN|RD|RDN|RAN|MDN"
OBJECT = "NP-OB1"


def dative_subject(clause: Tree) -> bool:
    """The subject's own words are dative. A dative inside a modifier does not count."""
    return clause.find("NP-SBJ").has("*-D")


def overt_expletive(clause: Tree) -> bool:
    """Expletive það. One that is coindexed with a later clause refers to it, and does not count."""
    subject = clause.find("NP-SBJ")
    if not subject.has("ES"):
        return False
    index = subject.label.rpartition("-")[2]
    return not (index.isdigit() and any(n.fits(f"[CI]P*-{index}") for n in clause.walk()))


def fronted(clause: Tree) -> list[Tree]:
    """What is pronounced before the finite verb, conjunctions aside."""
    return [node for node in clause.before(FINITE) if not node.fits("CONJ")]


def verb_first(clause: Tree) -> bool:
    """Nothing is fronted, and no subject is elided under coordination."""
    return not fronted(clause) and not clause.find("NP-SBJ").word.startswith("*con*")


def stylistic_fronting(clause: Tree) -> bool:
    """A non-finite verb, particle or negation alone fills the place before the finite verb.

    The subject may follow the verb. Asking for an empty one, as the textbook definition does,
    gives values far from the authors'.
    """
    return [node.fits(f"{NONFINITE}|RP|NEG") for node in fronted(clause)] == [True]


POSTER_FEATURES = {
    "SbjDat": Feature(dative_subject),
    "OvertExpl": Feature(overt_expletive),
    "V1": Feature(verb_first),
    "SbjPrefinite": Feature(lambda clause: clause.precedes("NP-SBJ", FINITE)),
    "VO": Feature(
        lambda clause: clause.precedes(NONFINITE, OBJECT),
        among=lambda clause: clause.has(NONFINITE) and clause.find(OBJECT).overt,
    ),
    "StylisticFronting": Feature(stylistic_fronting),
}
