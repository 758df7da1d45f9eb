"""The embedded broker: kombu's filesystem transport, made safe to poll tightly from several processes.

The stock one lets a reader take a message before it is written, and an empty message stops the worker.
"""

from __future__ import annotations

import contextlib
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils import json


class Channel(filesystem.Channel):  # type: ignore[misc]
    # Nothing is broadcast, so bindings stay in memory and not in files that processes would race to create.
    supports_fanout = False

    def get_table(self, exchange: str) -> Any:
        return self.state.exchanges[exchange]["table"]

    def _put(self, queue: str, payload: object, **options: object) -> None:
        folder = Path(self.data_folder_out)
        folder.mkdir(exist_ok=True)
        draft = folder / f"{time.time_ns()}_{uuid.uuid4().hex}.tmp"
        try:
            draft.write_text(json.dumps(payload))
            draft.replace(draft.with_suffix(f".{queue}.msg"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str) -> Any:
        for path in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            # The reader that removes the file has the message. One cut short by a power failure is dropped.
            with contextlib.suppress(FileNotFoundError, ValueError):
                content = path.read_bytes()
                path.unlink()
                return json.loads(content)
        raise Empty

    def _size(self, queue: str) -> int:
        return sum(1 for _ in Path(self.data_folder_in).glob(f"*.{queue}.msg"))


class Transport(filesystem.Transport):  # type: ignore[misc]
    Channel = Channel
    polling_interval = 0.02
