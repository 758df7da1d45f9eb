"""The web server: gunicorn, on a socket that outlives its restarts."""

from __future__ import annotations

import logging
import os
import socket
from importlib import import_module

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from gunicorn.app.base import BaseApplication

# Threads, because a client that waits for its review holds one. Each keeps a database connection.
THREADS = 16


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family, backlog=1024)


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, listener: socket.socket) -> None:
        self.listener = listener
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{os.dup(self.listener.fileno())}",
            "workers": settings.WEB_PROCESSES,
            "worker_class": "gthread",
            "threads": THREADS,
            "preload_app": True,
            "graceful_timeout": 3,
            "limit_request_line": 8190,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        # gunicorn has just given its log a handler and a format of its own.
        logging.getLogger("gunicorn.error").handlers = logging.getLogger().handlers[:]
        # Django would import the views during a process's first request, which may have a chat platform's deadline.
        import_module(settings.ROOT_URLCONF)
        return WSGIHandler()
