"""A browser tab on a seeded site that is served from this process, inside a transaction that is never committed."""

import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode
from wsgiref.simple_server import WSGIRequestHandler

from axe_playwright_python.base import AXE_SCRIPT
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.servers.basehttp import ThreadedWSGIServer
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, connections, transaction
from django.test import override_settings
from django.utils import translation

from kbsite.language import DJANGO_CODES

WIDE = {"width": 1360, "height": 900}
PHONE = {"width": 360, "height": 740}
CSRF_TOKEN = "x" * 32


class Tour:
    def __init__(self, page, url, site):
        self.page, self.url, self.site = page, url, site
        self._cookies = {
            settings.CSRF_COOKIE_NAME: CSRF_TOKEN,
            settings.LANGUAGE_COOKIE_NAME: DJANGO_CODES[site.language],
        }
        self._session = {settings.SESSION_COOKIE_NAME: site.session_key}
        self.complaints = []
        """What the browser objected to at the current stop."""
        page.on("console", self._note_message)
        page.on("pageerror", lambda error: self.complaints.append(f"script error: {error}"))
        page.on("request", self._note_request)
        page.on("response", self._note_response)

    def look(self, size, scheme="light"):
        self.page.set_viewport_size(size)
        self.page.emulate_media(color_scheme=scheme)

    def open(self, stop):
        self.complaints.clear()
        cookies = self._cookies | (self._session if stop.signed_in else {})
        self.page.context.clear_cookies()
        self.page.context.add_cookies([{"name": k, "value": v, "url": self.url} for k, v in cookies.items()])
        url = self.url + stop.path(self.site)
        if stop.post:
            body = urlencode(stop.post | {"csrfmiddlewaretoken": CSRF_TOKEN})
            headers = {"Content-Type": "application/x-www-form-urlencoded"}
            self.page.route(url, lambda route: route.continue_(method="POST", post_data=body, headers=headers), times=1)
        assert self.page.goto(url).status == stop.status
        assert not stop.signed_in or "/sign-in/" not in self.page.url
        if stop.click:
            self.page.click(stop.click)
        if stop.search:
            self.page.fill("[data-search] [name=q]", stop.search)
            self.page.wait_for_selector("[role=listbox] [role=option]")
        return self.page

    def _note_message(self, message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.complaints.append(f"console: {message.text}")

    def _note_request(self, request):
        if not request.url.startswith((f"{self.url}/", "data:")):
            self.complaints.append(f"another host: {request.url}")

    def _note_response(self, response):
        if response.status >= 400 and not response.request.is_navigation_request():
            self.complaints.append(f"{response.status}: {response.url}")


@contextmanager
def touring(browser, seed, language):
    with transaction.atomic():
        with translation.override(DJANGO_CODES[language]):
            site = seed(language)
        with _served() as url, new_context(browser) as context:
            yield Tour(context.new_page(), url, site)
        transaction.set_rollback(True)


def new_context(browser):
    context = browser.new_context(viewport=WIDE, reduced_motion="reduce")
    # Sent once, and run only in the pages that ask for it.
    context.add_init_script(f"window.loadAxe = function () {{ {AXE_SCRIPT} }};")
    context.add_init_script(path=Path(__file__).with_name("checks.js"))
    return context


class _QuietHandler(WSGIRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def _served():
    """Gives the site's address. Requests take turns on this thread's connection, and so see the seeds."""
    connection, serving = connections["default"], threading.Lock()
    # Let the browser cache the static files, as it does in production.
    with override_settings(WHITENOISE_AUTOREFRESH=False, WHITENOISE_MAX_AGE=3600):
        handler = WSGIHandler()

    def application(environ, start_response):
        with serving:
            connections["default"] = connection
            try:
                return handler(environ, start_response)
            finally:
                del connections["default"]

    server = ThreadedWSGIServer(("127.0.0.1", 0), _QuietHandler)
    server.set_app(application)
    connection.inc_thread_sharing()
    for signal in request_started, request_finished:
        signal.disconnect(close_old_connections)
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()
        serving.acquire()  # The last request has ended, and no other starts.
        for signal in request_started, request_finished:
            signal.connect(close_old_connections)
        connection.dec_thread_sharing()
