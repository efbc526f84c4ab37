"""Working off a sweep's agenda."""

from claimwatch.flows.research import deepen
from claimwatch.flows.shards import work_in_shards
from claimwatch.pipeline.sweeping import Agenda, Sweep, work_through
from claimwatch.store import progress


def work_off(sweep: Sweep, agenda: Agenda) -> None:
    """The standard claims first, here or on workers; then the deep ones, which cost far more."""
    run, shards = sweep.run, sweep.run.desk.settings.shards
    standard = sum(not claim.deep for claim in agenda.claims)
    if shards and standard > shards.claims:
        work_in_shards(sweep, standard)
    else:
        work_through(run, range(standard))
    for claim in progress.waiting(run.store, run.id, range(standard, len(agenda.claims))):
        deepen(run, claim)
