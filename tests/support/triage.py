"""Configurations for the tests of pictures, patches, logs and marks."""

from tests.support.reviews import run_queued_reviews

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
