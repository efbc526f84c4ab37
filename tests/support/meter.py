from contextlib import contextmanager

from claimwatch.outbound.meter import Charge


class RecordingMeter:
    """A meter without ceilings or a database."""

    def __init__(self, strained=False):
        self.strained = strained
        self.charges = []
        self.notes = []

    @contextmanager
    def charge(self, role, service, at_most, claims=(), *, free=False):
        charge = Charge(at_most)
        try:
            yield charge
        finally:
            self.charges.append((role, service, charge.usage))

    def note(self, kind, role, claims=(), **detail):
        self.notes.append({"kind": kind, "role": role, **detail})
