"""A real `firstapply serve` in a process of its own, with a data folder of its own."""

import json as jsonlib
import os
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

from tests.support.services import free_port, wait_until

ROOT = Path(__file__).resolve().parents[2]
PASSWORD = "a long test password"

CREATE_MEMBERS = f"""
import json
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from accounts.models import Role, Token, User
password = PBKDF2PasswordHasher().encode({PASSWORD!r}, "salt", iterations=1)
users = [User.objects.create(username=role, role=role, password=password) for role in Role.values]
print(json.dumps({{user.role: Token.issue(user)[1] for user in users}}))
"""

# No proxy from the environment: every request stays on loopback.
_opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Server:
    def __init__(self, home, command=(sys.executable, str(ROOT / "manage.py")), **variables):
        self.home = Path(home)
        self.command = command
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("DJANGO_", "DATABASE_URL", "CELERY_"))}
        self.environment = inherited | {"FIRSTAPPLY_HOME": str(home)} | variables
        self.log_path = self.home / "serve.log"
        self.tokens = {}
        self.process = None
        self._cookies = {}

    def run(self, *arguments):
        """Runs another `firstapply` command on the same data, and returns what it printed."""
        result = subprocess.run(
            [*self.command, *arguments], env=self.environment, cwd=self.home, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    def spawn(self, *arguments, command=None):
        """Starts a command that keeps running. Its output goes to the log."""
        with self.log_path.open("ab") as log:
            return subprocess.Popen(
                [*(command or self.command), *arguments], env=self.environment, cwd=self.home, stdout=log, stderr=log
            )

    def start(self, *options):
        self.process = self.spawn("serve", "--port", str(self.port), *options)
        self.wait_until_healthy()
        return self

    def wait_until_healthy(self):
        wait_until(self._healthy, "the server")

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def add_members(self):
        """One member of each role, named after it."""
        self.tokens = jsonlib.loads(self.run("shell", "--no-imports", "-c", CREATE_MEMBERS))

    @property
    def log(self):
        return self.log_path.read_text()

    def request(self, method, path, body=None, headers=None):
        """The status and the body."""
        try:
            with _opener.open(urllib.request.Request(self.url + path, body, headers or {}, method=method)) as reply:
                return reply.status, reply.read()
        except urllib.error.HTTPError as error:
            return error.code, error.read()

    def api(self, method, path, role="reader", json=None):
        """The status and the decoded reply of a route under /api/v1/."""
        headers = {"Authorization": f"Bearer {self.tokens[role]}", "Content-Type": "application/json"}
        body = None if json is None else jsonlib.dumps(json).encode()
        status, reply = self.request(method, f"/api/v1/{path}", body, headers)
        return status, jsonlib.loads(reply) if reply else None

    def sign_in(self, page, role="reader"):
        """Leaves the page on the home page. Only a role's first sign-in pays for checking the password."""
        page.context.clear_cookies()
        page.context.add_cookies(self._cookies.get(role, []))
        page.goto(self.url)
        if "sign-in" in page.url:
            page.fill("[name=username]", role)
            page.fill("[name=password]", PASSWORD)
            page.press("[name=password]", "Enter")
            page.wait_for_url(f"{self.url}/")
            self._cookies[role] = page.context.cookies()

    def _healthy(self):
        assert self.process.poll() is None, self.log
        try:
            return self.request("GET", "/healthz")[0] == 200
        except OSError:
            return False

    def __enter__(self):
        return self

    def __exit__(self, *error):
        if self.process:
            self.stop()
