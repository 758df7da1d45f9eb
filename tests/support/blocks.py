"""Short ways to write blocks of HCL, and to ask what a rule makes of them."""

from tests.support.reviewing import findings_of


def header(address):
    """The address may start with `data.`, `module.`, `provider.`, `variable.` or `output.`."""
    words = address.split(".")
    keyword = words.pop(0) if words[0] in ("data", "module", "provider", "variable", "output") else "resource"
    return " ".join([keyword, *(f'"{word}"' for word in words)])


def block(address, *lines):
    """`block("aws_s3_bucket.logs", 'bucket = "logs"')`"""
    return "\n".join([f"{header(address)} {{", *(f"  {line}" for line in lines), "}\n"])


def remote_module(name, *lines):
    return f'module "{name}" {{\nsource = "example/{name}/cloud"\n' + "".join(f"{line}\n" for line in lines) + "}\n"


def severities(rule, *blocks, complete=True):
    return [finding.severity.value for finding in findings_of("".join(blocks), rule, complete)]


FLAG = 'variable "flag" {\ntype = bool\n}\n'
IF_FLAG, UNLESS_FLAG = "count = var.flag ? 1 : 0", "count = var.flag ? 0 : 1"
