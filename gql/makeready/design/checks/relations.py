"""What the caller required or locked holds."""

from collections.abc import Iterator, Sequence

from makeready.design.checks.inspection import Inspection, Inspector, Remedy, listed
from makeready.design.document.constraints import Relation, Strength
from makeready.design.document.operations import Constrain
from makeready.design.layout.solve import DEMANDED
from makeready.design.proof import Check, Violation


def _broken(seen: Inspection) -> list[tuple[Relation, float]]:
    return [(relation, error) for (relation, weight), error in seen.placement.broken if weight >= DEMANDED]


def _find(seen: Inspection) -> Iterator[Violation]:
    for relation, error in _broken(seen):
        is_asked = relation in seen.document.constraints
        asked = f"The requirement that {relation.worded(seen.document.noun)}"
        what = asked if is_asked else f"The lock on the {seen.document.noun(relation.subject)}"
        message = f"{what} contradicts others, and is off by {error:g} px."
        yield seen.violation(Check.UNSATISFIABLE, relation.subject, message, error, 0)


def _weaken(seen: Inspection, violations: Sequence[Violation]) -> Iterator[Remedy]:
    """Only other demands can break one, so there is no layout in which all would hold. Locks outrank relations."""
    constraints, broken = seen.document.constraints, [relation for relation, _ in _broken(seen)]
    required = [relation for relation in constraints if relation.strength is Strength.REQUIRED]
    near = [own for own in required if any(r.subject in (own.subject, own.target) for r in broken)]
    for chosen in ([relation for relation in broken if relation in constraints], near):
        if chosen:
            weak = tuple(relation.but(strength=Strength.WEAK) for relation in chosen)
            names = listed([f"that {relation.worded(seen.document.noun)}" for relation in chosen[:4]])
            yield Remedy([Constrain(remove=tuple(chosen), add=weak)], f"no longer required {names}")


INSPECTOR = Inspector((Check.UNSATISFIABLE,), _find, _weaken)
