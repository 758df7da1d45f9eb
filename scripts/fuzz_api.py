"""Runs Schemathesis against a fresh server on loopback: no 500, and no reply that the schema doesn't describe.

pip install schemathesis
python scripts/fuzz_api.py [--role reader] [--examples 25] [--seed 1] [--postgres] [options for `schemathesis run`]
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "ignored_auth",
)
LOOP = 'resource "a" "x" {\n  id = a.y.id\n}\nresource "a" "y" {\n  id = a.x.id\n}\n'

# Generated names find nothing, so most requests are pointed at things that exist.
CONFIGURATION = """
[dictionaries]
slugs = {{ values = ["fuzzed", "dependency-cycle"] }}
answers = {{ values = [{answer}] }}
reviews = {{ values = {reviews} }}
texts = {{ values = [{loop}, "Error: Cycle", "循环依赖"] }}

[parameters]
"path.slug" = {{ dictionary = "slugs", probability = 0.8 }}
"path.answer_id" = {{ dictionary = "answers", probability = 0.7 }}
"path.id" = {{ dictionary = "reviews", probability = 0.8 }}
"body.into" = {{ dictionary = "slugs", probability = 0.5 }}
"body.text" = {{ dictionary = "texts", probability = 0.3 }}
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--role", choices=("reader", "editor", "admin"), default="admin")
    parser.add_argument("--examples", default="25", help="for each operation")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--postgres", action="store_true", help="use a private PostgreSQL in place of SQLite")
    arguments, passed_on = parser.parse_known_args()
    program = shutil.which("schemathesis") or sys.exit("schemathesis is not on PATH: pip install schemathesis")

    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        variables = {"FIRSTAPPLY_RATE_LIMIT": "100000/min"}
        if arguments.postgres:
            cluster = stack.enter_context(import_module("tests.support.services").Postgres())
            variables["DATABASE_URL"] = cluster.new_database()
        server = stack.enter_context(import_module("tests.support.server").Server(home, **variables))
        server.start().add_members()

        def create(route: str, **fields: str) -> object:
            return server.api("POST", route, arguments.role, fields)[1].get("id")

        create("articles/", slug="fuzzed", title="An article to fuzz")
        configuration = CONFIGURATION.format(
            answer=create("articles/fuzzed/answers/", body="An answer."),
            reviews=json.dumps([create("reviews/?wait=60", text=LOOP) for _ in range(8)]),
            loop=json.dumps(LOOP),
        )
        Path(home, "schemathesis.toml").write_text(configuration, encoding="utf-8")
        options = {
            "--header": f"Authorization: Bearer {server.tokens[arguments.role]}",
            "--checks": ",".join(CHECKS),
            "--max-examples": arguments.examples,
            "--seed": arguments.seed,
            "--request-timeout": "130",
        }
        command = [
            program,
            "run",
            f"{server.url}/api/v1/schema/",
            *(f"{k}={v}" for k, v in options.items()),
            *passed_on,
        ]
        status = subprocess.call(command, cwd=home, env=os.environ | {"no_proxy": "*"})
        if "Traceback" in server.log:
            print(server.log)
            return 1
    return status


if __name__ == "__main__":
    sys.exit(main())
