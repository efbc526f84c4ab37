"""One run: the sources, models and meter that its steps share."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date

from claimwatch.arbiter.base import Arbiter
from claimwatch.arbiter.choice import choose, configured_model
from claimwatch.arbiter.llm import Models
from claimwatch.core.errors import ClaimwatchError, StoreError
from claimwatch.outbound.limiter import Limiters
from claimwatch.outbound.secrets import redact
from claimwatch.pipeline.budget import RunMeter
from claimwatch.pipeline.crew import Crew, thread_crew
from claimwatch.pipeline.desk import Desk
from claimwatch.settings.providers import DEFAULT_GEMINI, LOCAL
from claimwatch.sources.base import Context
from claimwatch.sources.collectors import Collectors
from claimwatch.store import reviews, rulings, runs
from claimwatch.store.database import Store
from claimwatch.store.slots import SharedSlots

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    id: str
    desk: Desk
    store: Store
    """Where documents, readings and rulings go: the desk's own database, except in a trial."""
    meter: RunMeter
    collectors: Collectors
    arbiter: Arbiter
    models: Models | None
    crew: Crew
    credibility: Mapping[str, float] = field(default_factory=dict)


@contextmanager
def start_run(
    desk: Desk, kind: str, night: date, request: Mapping[str, object], crew: Crew | None = None
) -> Iterator[Run]:
    with lead_run(desk, runs.start(desk.store, kind, night, request).id, crew) as run:
        yield run


@contextmanager
def lead_run(desk: Desk, run_id: str, crew: Crew | None = None, model: str | None = None) -> Iterator[Run]:
    """Work on a run, and record how it ended. `model` reads in place of the configured one."""
    try:
        with join_run(desk, run_id, crew, model) as run:
            yield run
    except BaseException as error:
        with suppress(StoreError):
            runs.finish(desk.store, run_id, "failed", describe(error))
        raise
    why = runs.pause_reason(desk.store, run_id)
    runs.finish(desk.store, run_id, "paused" if why else "done", why)


@contextmanager
def join_run(desk: Desk, run_id: str, crew: Crew | None = None, model: str | None = None) -> Iterator[Run]:
    """Work on a run that may be another process's to finish."""
    meter = RunMeter(desk.store, run_id, desk.settings.budget)
    limiters = Limiters(SharedSlots(desk.store) if desk.settings.shards else None)
    arbiter, models = _readers(desk, meter, limiters, model)
    with ExitStack() as stack:
        stack.callback(meter.flush)
        collectors = stack.enter_context(closing(Collectors(desk.sources, Context(desk.cache_dir, limiters, meter))))
        crew = crew or stack.enter_context(thread_crew())
        yield Run(run_id, desk, desk.store, meter, collectors, arbiter, models, crew, reviews.weights(desk.store))


def _readers(desk: Desk, meter: RunMeter, limiters: Limiters, model: str | None) -> tuple[Arbiter, Models | None]:
    """A key that goes missing is an outage, not a change of arbiter, so nothing already read is read again."""
    settings = desk.settings.arbiter
    keyless = settings.model is None and configured_model(settings) == LOCAL
    if keyless and rulings.last_arbiter(desk.store) == DEFAULT_GEMINI:
        log.warning("Gemini's key is missing, so the local model reads what is new. To switch, set arbiter.model.")
        return choose(settings.model_copy(update={"model": DEFAULT_GEMINI}), meter, limiters, model or LOCAL)
    return choose(settings, meter, limiters, model)


def require_arbiter(desk: Desk) -> None:
    """Raise an InputError that says what to install or set, if no run could read anything."""
    choose(desk.settings.arbiter, RunMeter(desk.store, "", desk.settings.budget), Limiters())


def describe(error: BaseException) -> str:
    """An error in one line that is safe to store and to show."""
    return redact(str(error) if isinstance(error, ClaimwatchError) else f"{type(error).__name__}: {error}".rstrip(": "))
