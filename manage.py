#!/usr/bin/env python
"""The same as the `firstapply` command, for a checkout."""

import sys

from kbsite.cli import main

if __name__ == "__main__":
    sys.exit(main())
