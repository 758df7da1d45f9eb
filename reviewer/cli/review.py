"""`firstapply review`: read the input, review it, write the report."""

from __future__ import annotations

import argparse
import os
from functools import partial

from reviewer import limits
from reviewer.cli.console import CANNOT_REVIEW, FAILED, PASSED, CommandError, complain, use_colour, write
from reviewer.cli.inputs import read_input
from reviewer.engine.findings import Severity
from reviewer.engine.upload import Upload
from reviewer.intake.errors import NO_SOURCES
from reviewer.reports import FORMATS, Context, ReportData
from reviewer.reports.json_report import report_data

SUMMARY = "Find what terraform validate lets through and the first apply trips over."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0, or 1 for a finding at or above --fail-on, or 2 where no review could be made."
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a file, a folder, a zip or tar.gz, or - for standard input")
    add("--format", choices=FORMATS, default="text", help="form of the report (default: text)")
    add(
        "--fail-on",
        choices=[*(severity.value for severity in Severity), "never"],
        default="error",
        help="the least severity that gives exit status 1 (default: error)",
    )
    add("--var-file", action="append", default=[], metavar="FILE", help="variable values for every root; may repeat")
    add("--server", metavar="URL", help="review on the team's server; the token is read from FIRSTAPPLY_TOKEN")
    add("--complete", action="store_true", help="standard input is a whole configuration, not a fragment")
    add("-v", "--verbose", action="store_true", help="spell out info findings and all that was not checked")
    add("--color", choices=("auto", "always", "never"), default="auto", help="default: auto, only on a terminal")


def run(arguments: argparse.Namespace) -> int:
    upload, has_code = read_input(arguments.paths, arguments.var_file, complete=arguments.complete)
    if arguments.server is None:
        data = _review_here(upload, arguments.lang)
    else:
        from reviewer.cli.remote import review_on_server

        data = review_on_server(arguments.server, upload, arguments.lang)
    context = Context(
        language=arguments.lang,
        source_line=partial(_source_line, upload),
        colour=use_colour(arguments.color),
        verbose=arguments.verbose or arguments.fail_on == "info",
    )
    write(FORMATS[arguments.format].render(data, context))
    if not has_code:
        complain(NO_SOURCES.get(arguments.lang))
        return CANNOT_REVIEW
    return FAILED if _fails(data, arguments.fail_on) else PASSED


def _review_here(upload: Upload, language: str) -> ReportData:
    from reviewer import pipeline

    try:
        report = pipeline.review(upload, pipeline.Options(time_limit=limits.REVIEW_TIME.value, processes=_cpu_count()))
    except pipeline.TimeLimitError as error:
        raise CommandError(error.message) from None
    return report_data(report, language, partial(_built_in_article, language))


def _cpu_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _built_in_article(language: str, rule: str) -> ReportData | None:
    from knowledge import library

    try:
        return {"slug": rule, "title": library.title(rule, language), "url": None}
    except KeyError:
        return None


def _source_line(upload: Upload, path: str, line: int) -> str:
    file = upload.files.get(path) or next((file for file in upload.var_files if file.path == path), None)
    return file.line(line) if file else ""


def _fails(data: ReportData, fail_on: str) -> bool:
    return fail_on != "never" and any(
        Severity(finding["severity"]).rank >= Severity(fail_on).rank for finding in data["findings"]
    )
