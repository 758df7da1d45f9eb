"""Configurations written on a line or two, for tables of tests."""

import re

_SHORTHAND = re.compile(r"\b(?:(data)\.)?([a-z0-9]+_\w+|T)\.(\w+) \{(?=[ }])")


def sketch(text):
    """`T.a { x = 1; y = 2 }` is a terraform_data resource, and `== @m` starts m/main.tf or the file named.

    Any `type.name {` or `data.type.name {` opens a block, `; ` is a line break, and `U` is an unknown string.
    """
    files = {}
    for part in f"main.tf {text}".split("== @"):
        name, body = part.split(maxsplit=1)
        if re.search(r"\bU\b", body):
            body = "random_id.u { byte_length = 2 }\n" + re.sub(r"\bU\b", "random_id.u.hex", body)
        body = _SHORTHAND.sub(lambda m: f'{m[1] or "resource"} "{m[2]}" "{m[3]}" {{', body)
        body = re.sub(r"\bT\b", "terraform_data", body)
        if not name.endswith(".json"):
            body = body.replace("; ", "\n").replace("{ ", "{\n").replace(" }", "\n}")
        files[name if "." in name else f"{name}/main.tf"] = body
    return files
