"""The two set-ups, each started from nothing on loopback, for benchmarks."""

import tempfile
from contextlib import ExitStack, contextmanager

from tests.support.faults import Installation
from tests.support.server import Server
from tests.support.services import Postgres, Redis


@contextmanager
def one_machine(**variables):
    with tempfile.TemporaryDirectory() as home, Server(home, **variables) as web:
        web.start().add_members()
        yield Installation(web)


@contextmanager
def several_machines(workers, concurrency, **variables):
    """PostgreSQL, Redis, a web server and the workers, each with a data folder of its own."""
    with ExitStack() as stack:
        postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
        variables |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        homes = [stack.enter_context(tempfile.TemporaryDirectory()) for _ in range(1 + workers)]
        web, *machines = [stack.enter_context(Server(home, **variables)) for home in homes]
        web.start("--no-worker").add_members()
        for machine in machines:
            machine.process = machine.spawn("worker", "--concurrency", str(concurrency))
        yield Installation(web, machines, postgres, redis)
