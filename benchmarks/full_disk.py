"""Fills the file system under a running server, and then makes room again.

python -m benchmarks.full_disk FOLDER    (an empty file system of 100 MB at most, such as a tmpfs)
"""

from __future__ import annotations

import contextlib
import shutil
import sys
import tempfile
import time
from pathlib import Path

from tests.support.faults import SOURCE, upload_with
from tests.support.server import Server

LARGEST = 100 * 2**20


def main() -> None:
    folder = Path(sys.argv[1])
    if shutil.disk_usage(folder).total > LARGEST or any(folder.iterdir()):
        sys.exit(__doc__)
    with tempfile.NamedTemporaryFile() as log, Server(folder) as server:
        server.log_path = Path(log.name)
        server.start().add_members()
        first = server.api("POST", "reviews/?wait=60", json={"text": SOURCE})[1]["id"]
        running = server.api("POST", "reviews/", json=upload_with(300))[1]["id"]
        with contextlib.suppress(OSError):
            (folder / "filler").write_bytes(bytes(LARGEST))

        # More than the write-ahead log can have to spare.
        status, reply = server.api("POST", "reviews/", json=upload_with(9000))
        print(f"Submitting: {status} {reply['detail']}")
        assert (status, reply["detail"]) == (503, "The server's disk is full.")
        time.sleep(10)
        status, reply = server.api("GET", f"reviews/{first}/", role="admin")
        print(f"Reading an earlier review: {status} {reply.get('detail', '')}")
        assert status == 200 or "disk is full" in reply["detail"]

        (folder / "filler").unlink()
        report = server.api("GET", f"reviews/{running}/?wait=90")[1]
        assert (report["status"], len(report["findings"])) == ("done", 300), report
        assert server.api("POST", "reviews/?wait=60", json={"text": SOURCE})[1]["status"] == "done"
        print("With room again and no restart, the review that was under way is done, and so is a new one.")


if __name__ == "__main__":
    main()
