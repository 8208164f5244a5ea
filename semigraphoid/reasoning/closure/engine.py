"""The closure of premises: computed incrementally as far as a goal needs, and cached."""

import threading
from collections.abc import Iterable, Iterator
from typing import Any

from semigraphoid.core.errors import LimitError
from semigraphoid.core.limits import MAX_MEMORY_BYTES, report_progress
from semigraphoid.core.names import Names, sort_names
from semigraphoid.core.rules import Axioms
from semigraphoid.core.statement import Statement
from semigraphoid.reasoning.closure.premise_set import PremiseSet
from semigraphoid.reasoning.closure.representation_selection import (
    MIN_VARIABLES_FOR_BDD,
    Premises,
    Representation,
    select_representations_with_dag,
)
from semigraphoid.reasoning.closure.representations.protocol import CapacityError, Families
from semigraphoid.solvers.availability import require_library

MAX_CACHE_BYTES = MAX_MEMORY_BYTES // 8
MAX_CACHED_CLOSURES = 64


def iter_elementary_chain(goal: Statement) -> Iterator[tuple[str, str, Names]]:
    """Yield the |x|·|y| elementary statements from which contraction derives `goal`."""
    left, right = sort_names(goal.x), sort_names(goal.y)
    for i, a in enumerate(left):
        for j, b in enumerate(right):
            yield a, b, goal.given.union(left[:i], right[:j])


class _FixpointRun:
    """A resumable fixpoint computation in one representation."""

    def __init__(self, families: Families[Any], premises: PremiseSet, logged: bool) -> None:
        bit_index = families.bit_index
        if len(bit_index.names) >= MIN_VARIABLES_FOR_BDD:
            report_progress(f"closing {len(premises):,} statements")
        families.add_premises(premises)
        self.families = families
        families.log = [] if logged else None
        # The elementary statements that one premise contains are closed under every axiom.
        self.is_finished = len(premises) == 1
        self._pivots = families.run_fixpoint(premises)

    def iter_missing_links(self, goal: Statement) -> Iterator[tuple[int, int, int]]:
        """Yield the first absent statement of the chain of `goal`, re-evaluated on each step."""
        bit_index = self.families.bit_index
        for a, b, given in iter_elementary_chain(goal):
            link = bit_index.index_by_name[a], bit_index.index_by_name[b], bit_index.to_mask(given)
            while not self._has_link(*link):
                yield link

    def advance_until(self, goal: Statement | None) -> None:
        """Run the fixpoint until `goal` is derived or the families are closed."""
        missing_links = self.iter_missing_links(goal) if goal else None
        pending_link = next(missing_links, None) if missing_links else None
        if self.is_finished or (goal and not pending_link):
            return
        for pivot in self._pivots:
            if missing_links and pending_link and pivot in pending_link[:2]:
                pending_link = next(missing_links, None)
                if pending_link is None:
                    return
        self.is_finished = True

    def _has_link(self, i: int, j: int, given: int) -> bool:
        row = self.families.by_pair[i]
        return j in row and self.families.has_condition(row[j], given)


class Closure:
    """The closure of `premises`, in the first representation of `plan` that has the capacity."""

    def __init__(
        self,
        premises: Premises,
        axioms: Axioms,
        plan: Iterable[Representation] | None = None,
        *,
        logged: bool = False,
    ) -> None:
        self._premises = premises if isinstance(premises, PremiseSet) else PremiseSet(premises)
        self._axioms, self._logged = axioms, logged
        self._plan = None if plan is None else list(plan)
        self._variables = self._premises.variables
        self._run: _FixpointRun | None = None

    @property
    def is_finished(self) -> bool:
        """Whether the fixpoint has been reached."""
        return self._run is not None and self._run.is_finished

    @property
    def memory_bytes(self) -> int:
        """The estimated current size."""
        return self._run.families.memory_bytes if self._run else 0

    def is_derivable(self, goal: Statement) -> bool:
        """Return whether `goal`, whose sides must be non-empty, is in the closure."""
        return goal.variables <= self._variables and not any(
            self._run_until(goal).iter_missing_links(goal)
        )

    def compute_families(self, goal: Statement | None = None) -> Families[Any]:
        """Return the closed families, or partial ones as soon as they contain `goal`."""
        return self._run_until(goal).families

    def _run_until(self, goal: Statement | None) -> _FixpointRun:
        if self._run and self._run.is_finished:
            return self._run
        if self._plan is None:
            self._plan = list(select_representations_with_dag(self._premises, len(self._variables)))
        while self._plan:
            # An exception may leave a step half applied, so an interrupted run is discarded.
            run, self._run = self._run, None
            try:
                if run is None:
                    run = self._start_run(self._plan[0])
                run.advance_until(goal)
            except CapacityError, MemoryError:
                del self._plan[0]
            else:
                self._run = run
                return run
        if len(self._variables) >= MIN_VARIABLES_FOR_BDD:
            require_library("oxidd", f"This closure on {len(self._variables):,} variables")
        raise LimitError(
            f"The closure on {len(self._variables):,} variables exceeds the "
            f"memory limit of {MAX_MEMORY_BYTES / 2**30:g} GiB.",
            "memory",
        )

    def _start_run(self, representation: Representation) -> _FixpointRun:
        return _FixpointRun(
            representation(self._premises, self._axioms), self._premises, self._logged
        )


class _ClosureCache(threading.local):
    """One cache per thread, because a `Closure` mutates as it answers.

    A lock would make a thread wait, past its own timeout, for the computation of another.
    """

    def __init__(self) -> None:
        self.closures: dict[tuple[Premises, Axioms], Closure] = {}


_cache = _ClosureCache()


def get_closure(premises: Premises, axioms: Axioms) -> Closure:
    """Return the closure of `premises` from the calling thread's LRU cache, or a new one."""
    closures = _cache.closures
    closure = closures.pop((premises, axioms), None) or Closure(premises, axioms)
    if not closure.memory_bytes:
        excess_bytes = sum(cached.memory_bytes for cached in closures.values()) - MAX_CACHE_BYTES
        while excess_bytes > 0 or len(closures) >= MAX_CACHED_CLOSURES:
            excess_bytes -= closures.pop(next(iter(closures))).memory_bytes
    closures[premises, axioms] = closure
    return closure


def clear_closure_cache() -> None:
    """Evict every closure that the calling thread has cached."""
    _cache.closures.clear()
