"""Configurations for the tests of pictures, patches, logs and marks."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.archives import zip_of
from tests.support.reviews import run_queued_reviews

REASON = "The bucket <exists> in every account"
RACE = """\
resource "aws_s3_bucket" "reports" {
  bucket = "acme-reports"
}

# Keep every version.
resource "aws_s3_bucket_versioning" "reports" {
  bucket = "acme-reports"
  versioning_configuration {
    status = "Enabled"
  }
}
"""
UNSAFE = """\
resource "azurerm_public_ip" "vpn" {
  name                = "vpn"
  location            = "westeurope"
  resource_group_name = "network"
  allocation_method   = "Dynamic"
  sku                 = "Standard"
}
"""
UNKNOWN = """\
resource "random_id" "suffix" {
  byte_length = 4
}

locals {
  names = ["logs-${random_id.suffix.hex}"]
}

resource "terraform_data" "bucket" {
  for_each = toset(local.names)
}
"""
UNKNOWN_LOG = """\
Planning failed. Terraform encountered an error while generating this plan.

╷
│ Error: Invalid for_each argument
│
│   on main.tf line 10, in resource "terraform_data" "bucket":
│   10:   for_each = toset(local.names)
│
│ The "for_each" set includes values derived from resource attributes that
│ cannot be determined until apply, and so Terraform cannot determine the
│ full set of keys that will identify the instances of this resource.
╵
"""


def reviewed(api, files, **fields):
    """The report of a finished review of a paste, or of files by path."""
    if isinstance(files, str):
        body = {"text": files}
    else:
        body = {"files": [{"path": path, "content": text} for path, text in files.items()]}
    response = api.post("/api/v1/reviews/", body | fields, format="json")
    assert response.status_code == 202, response.text
    run_queued_reviews()
    return api.get(response["Location"]).json()


def route(report, tail=""):
    return f"/api/v1/reviews/{report['id']}/{tail}"


def zipped(api, name, files, top=None):
    """The report of an archive as a forge makes it, with all in one top folder."""
    content = zip_of({f"{top or name}/{path}": text.encode() for path, text in files.items()})
    response = api.post("/api/v1/reviews/", {"files": SimpleUploadedFile(f"{name}.zip", content)}, format="multipart")
    run_queued_reviews()
    return api.get(response["Location"]).json()


def mark(api, report, **fields):
    """Marks the first finding."""
    fingerprint = (report["findings"] + report["marked"])[0]["fingerprint"]
    return api.put(route(report, f"marks/{fingerprint}/"), {"kind": "accepted", "reason": REASON} | fields, "json")
