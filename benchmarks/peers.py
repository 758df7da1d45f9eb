"""Time a review beside tflint, trivy and checkov, each offline, on a folder and on one small file.

Usage: python -m benchmarks.peers FOLDER

Folders that call a module are left out, since the peers would try to download it. A peer that isn't on PATH is skipped.
"""

from __future__ import annotations

import argparse
import re
import shutil
import statistics
import tempfile
from pathlib import Path

from benchmarks.commands import REVIEW, cost_of

PEERS = {
    "tflint": "tflint --recursive --force --format json",
    "trivy": "trivy config . --quiet --format json --skip-check-update --skip-version-check --disable-telemetry",
    "checkov": "checkov --directory . --framework terraform --skip-download --soft-fail --quiet --output json",
}
SMALL_FILE = """\
resource "aws_eip" "gateway" {
  instance = aws_instance.gateway.id
  domain   = "vpc"
}

resource "aws_instance" "gateway" {
  ami           = "ami-0123456789abcdef0"
  instance_type = "t3.micro"
  user_data     = "advertise ${aws_eip.gateway.public_ip}"

  tags = {
    Name = "gateway"
    Team = "network"
  }
}

output "address" {
  description = "Where clients connect"
  value       = aws_eip.gateway.public_ip
}
"""


def copy_without_module_calls(source: Path, target: Path) -> None:
    for folder in {file.parent for file in source.rglob("*.tf")}:
        files = {file.name: file.read_bytes() for file in folder.glob("*.tf")}
        if not any(re.search(rb'^\s*module "', text, re.MULTILINE) for text in files.values()):
            (target / folder.relative_to(source)).mkdir(parents=True, exist_ok=True)
            for name, text in files.items():
                (target / folder.relative_to(source) / name).write_bytes(text)


def compare(folder: Path, rounds: int) -> None:
    """The tools take turns, so that each gets the same share of a machine's noise."""
    peers = {name: tuple(command.split()) for name, command in PEERS.items() if shutil.which(name)}
    tools = {"FirstApply": REVIEW} | peers
    costs = [{name: cost_of(command, folder) for name, command in tools.items()} for _ in range(rounds)]
    seconds = {name: statistics.median(one[name].seconds for one in costs) for name in tools}
    files = list(folder.rglob("*.tf"))
    lines = sum(file.read_bytes().count(b"\n") for file in files)
    print(f"{len(files)} files, {lines:,} lines, median of {rounds}")
    for name, spent in seconds.items():
        memory = max(one[name].megabytes for one in costs)
        print(f"  {name:11} {spent:6.2f} s  {spent / seconds['FirstApply']:5.1f}x the time  {memory:5.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        (Path(small) / "main.tf").write_text(SMALL_FILE)
        cost_of(REVIEW, Path(small))  # Compiles the code and builds the parser's tables.
        compare(Path(small), arguments.rounds)
        copy_without_module_calls(arguments.folder, Path(large))
        compare(Path(large), arguments.rounds)


if __name__ == "__main__":
    main()
