"""Services' pace, kept in the database so that the workers of one sweep share each rate limit."""

import time

from claimwatch.store.database import Store
from claimwatch.store.tables import SlotRow


class SharedSlots:
    def __init__(self, store: Store) -> None:
        self._store = store

    def take(self, service: str, interval: float) -> float:
        if not interval:
            return self.held_until(service)
        with self._store.writing() as session:
            row = session.get(SlotRow, service) or SlotRow(service=service)
            turn = max(time.time(), row.next_turn, row.held_until)
            row.next_turn = turn + interval
            session.add(row)
        return turn

    def hold(self, service: str, until: float) -> None:
        with self._store.writing() as session:
            row = session.get(SlotRow, service) or SlotRow(service=service)
            row.held_until = max(row.held_until, until)
            session.add(row)

    def held_until(self, service: str) -> float:
        with self._store.reading() as session:
            row = session.get(SlotRow, service)
            return row.held_until if row else 0.0
