"""The real settings, kept away from the data folder, database and broker of whoever runs the tests."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("FIRSTAPPLY_") or name == "REDIS_URL"]:
    del os.environ[name]
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["FIRSTAPPLY_HOME"] = tempfile.mkdtemp(prefix="firstapply-test-")
atexit.register(shutil.rmtree, os.environ["FIRSTAPPLY_HOME"], ignore_errors=True)
# Playwright keeps an event loop running in the main thread, which Django would mistake for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from kbsite.settings import *  # noqa: E402, F403

# A test that needs built-in articles loads the ones that it names.
LOAD_LIBRARY_ON_MIGRATE = False
# Counting requests would add to every pinned number of queries.
RATE_LIMIT = None
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise every test client would index the static files anew.
WHITENOISE_AUTOREFRESH = True
