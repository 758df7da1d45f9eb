import errno
import shutil

from django.conf import settings
from django.db import OperationalError

NEARLY_NOTHING = 1 << 20


def is_disk_full(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    if not isinstance(error, OperationalError):
        return False
    if getattr(error.__cause__, "sqlstate", None) == "53100" or "No space left" in str(error):
        return True
    # With no room for its write-ahead index, SQLite reports only an I/O error.
    return "disk is full" in str(error) or (
        "disk I/O error" in str(error) and shutil.disk_usage(settings.HOME).free < NEARLY_NOTHING
    )
