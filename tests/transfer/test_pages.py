import io
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from knowledge.models import Article
from knowledge.transfer import views


def upload(client, **texts):
    files = [SimpleUploadedFile(f"{name}.md", text.encode()) for name, text in texts.items()]
    return client.post(reverse("transfer:import"), {"files": files})


def test_only_editors_import_and_export_and_a_preview_is_private(client_for, reader, editor, admin):
    preview = upload(client_for(editor), a="# A\n\nText.").url
    for url in (reverse("transfer:import"), reverse("transfer:export"), preview):
        assert client_for(reader).get(url).status_code == 403
    assert client_for(admin).post(preview).status_code == 302
    assert not Article.objects.exists()


def test_the_chosen_files_are_imported_once(client_for, editor):
    client = client_for(editor)
    preview = upload(client, a="# <i>A</i>\n\n<script>x</script>", b="# B\n\nText.").url
    page = client.get(preview).text
    assert "&lt;i&gt;A" in page
    assert "&lt;script&gt;" in page
    choice = {"offered": ["a.md", "b.md"], "chosen": ["b.md"], "publish": ""}
    assert [client.post(preview, choice).status_code for _ in range(2)] == [200, 302]
    assert list(Article.objects.values_list("slug", "status", "author")) == [("b", "published", editor.pk)]
    exported = zipfile.ZipFile(io.BytesIO(client.get(reverse("transfer:export")).getvalue()))
    assert exported.namelist() == ["b.en.md"]


def test_the_preview_puts_what_needs_a_look_first_and_names_a_translation(client_for, editor):
    texts = {"vpn.zh.md": "# 隧道\n\n重启。", "vpn.md": "# VPN\n\nRestart.", "a.zip": "", "wiki/a.png": "", "z.md": ""}
    client, files = client_for(editor), [SimpleUploadedFile("file", text.encode()) for text in texts.values()]
    page = client.post(reverse("transfer:import"), {"files": files, "paths": list(texts)}, follow=True)
    outcomes = [row["outcome"] for row in page.context["rows"]]
    assert [outcome.name for outcome in outcomes] == ["a.zip", "z.md", "vpn.md", "vpn.zh.md", "wiki/a.png"]
    assert outcomes[3].translation_of == "vpn.md"


def test_too_many_files_or_none_are_refused(client_for, editor, monkeypatch):
    monkeypatch.setattr(views, "MOST_FILES", 1)
    assert "1 notes" in upload(client_for(editor), a="A.", b="B.").text
    assert upload(client_for(editor)).status_code == 400


@pytest.mark.parametrize(
    ("link", "slug"),
    [
        ("faq.md", "aws-faq"),
        ("../gcp/faq.md#top", "gcp-faq"),
        ("../gcp/", "gcp"),
        ("证书%20续期", "tls"),
        ("x.md", "start"),
    ],
)
def test_a_link_between_notes_leads_to_the_article_or_says_that_there_is_none(
    tmp_path, run_import, client_for, reader, link, slug
):
    titles = {"aws/faq.md": "AWS FAQ", "gcp/faq.md": "GCP FAQ", "gcp/README.md": "GCP", "证书 续期.md": "TLS"}
    for name, title in (titles | {"aws/start.md": "Start"}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"# {title}\n\n[See]({link})", encoding="utf-8")
    run_import(tmp_path, publish=True)
    client = client_for(reader)
    [address] = re.findall(r'href="(link/[^"]*)"', client.get("/articles/start/").text)
    page = client.get(f"/articles/start/{address}", follow=True)
    assert page.redirect_chain == [(f"/articles/{slug}/", 302)]
    assert ("not an article here" in page.text) == (slug == "start")
