"""How often search finds the right built-in article: python -m benchmarks.search_quality [--wrong]"""

import os
import sys

import django
from django.core.management import call_command


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from knowledge.builtin import load_library
    from tests.support.search_quality import SETS, judge, labelled

    call_command("migrate", verbosity=0)
    print(f"{load_library()} articles")
    for name in SETS:
        for kind, (total, wrong) in judge(labelled(name)).items():
            print(f"{name:<25}{kind:<11}{total - len(wrong):>3} of {total}")
            for query in wrong if "--wrong" in sys.argv else ():
                print(f"    {query[:110]!r}")


if __name__ == "__main__":
    main()
