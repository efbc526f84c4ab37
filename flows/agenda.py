"""Working off a sweep's agenda."""

from claimwatch.pipeline.sweeping import Agenda, Sweep, work_through


def work_off(sweep: Sweep, agenda: Agenda) -> None:
    work_through(sweep.run, range(len(agenda.claims)))
