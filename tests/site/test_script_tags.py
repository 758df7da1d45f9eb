"""A script tag in anything that people write stays text, on every page that a route gives."""

import html
import re

from django.test import Client

from accounts.models import User
from knowledge.models import Tag
from reviewer import services
from reviewer.reports import FORMATS
from tests.support.reviews import run_queued_reviews
from tests.support.routes import Site, routes

# It also tries to leave an attribute and a text area. A file name cannot hold a slash.
OPENING = "'><script>alert(1)"
SCRIPT = f"</textarea></title>{OPENING}</script>"
SOURCE = f"""\
resource "aws_iam_role" "r" {{
  name = "{SCRIPT}"
}}
resource "aws_iam_instance_profile" "p" {{
  role = "{SCRIPT}"
  path = var.undeclared # {SCRIPT}
}}
module "{OPENING}" {{
  source = "{SCRIPT}"
}}
resource "aws_eip" "{OPENING}" {{
  instance = aws_instance.gone.id
}}
"""


def test_a_script_tag_stays_text_on_every_page(reader, editor, admin, client_for):
    User.objects.update(first_name=SCRIPT)
    review = services.submit_files(reader, [(f"{OPENING}.tf", SOURCE.encode())], complete=True)
    run_queued_reviews()
    site = Site(reader, editor, admin, review, f'{SCRIPT}"{OPENING}')
    site.article.tags.add(Tag.objects.create(name=OPENING))
    owner, page = client_for(reader), review.get_absolute_url()
    owner.post(f"{page}project/", {"project": OPENING})
    owner.post(f"{page}log/", {"log": f"Error: {SCRIPT}\n\n  with aws_iam_role.r,\n"})

    client, shown = client_for(admin), set()
    asked = dict.fromkeys(["q", "title", "about", "next"], SCRIPT)
    visits = [
        (name, site.url(name, parameters), asked) for name, parameters, view in routes() if not hasattr(view, "cls")
    ]
    visits += [("file", page, {"file": f"{OPENING}.tf"}), ("everyone", "/reviews/", {"everyone": 1})]
    visits += [("articles", "/articles/", {}), ("audit", "/accounts/audit/", {})]
    for name, url, query in visits:
        response = client.get(url, query)
        if response.get("Content-Type", "").startswith("text/html"):
            assert not re.search(r"<script>|</textarea></title>|'><script", response.text), name
            assert "default-src 'self'" in response["Content-Security-Policy"], name
            content = re.sub("<[^>]*>", "", response.text.partition("<main")[2])
            shown |= {name} if "<script>alert(1)" in html.unescape(content) else set()
    assert shown >= {"reviewer:detail", "file", "everyone", "articles", "knowledge:article", "knowledge:tags"}
    assert shown >= {"search:results", "search:misses", "accounts:members", "accounts:member", "team_rules:edit"}
    assert "<script>" not in Client().get("/accounts/sign-in/", asked).text

    for query in [{}, *({"format": name} for name in FORMATS)]:
        response = owner.get(f"/api/v1/reviews/{review.pk}/", query)
        assert "html" not in response["Content-Type"]
        assert response["X-Content-Type-Options"] == "nosniff"
