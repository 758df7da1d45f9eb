from reviewer.engine.findings import Severity
from tests.support.reviewing import findings_of


def undeclared(count):
    outputs = "".join(f'output "o{n}" {{ value = var.v{n} }}\n' for n in range(count))
    return findings_of(outputs, "undeclared-reference")


def test_a_few_undeclared_names_are_errors():
    assert [finding.severity for finding in undeclared(5)] == [Severity.ERROR] * 5


def test_many_undeclared_names_are_one_warning_since_files_may_be_generated():
    [finding] = undeclared(6)
    assert finding.severity is Severity.WARNING
    assert [place.line for place in (finding.place, *finding.related)] == [1, 2, 3, 4, 5, 6]
