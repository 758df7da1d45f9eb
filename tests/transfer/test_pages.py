import io
import zipfile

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


def test_too_many_files_or_none_are_refused(client_for, editor, monkeypatch):
    monkeypatch.setattr(views, "MOST_FILES", 1)
    assert "1 notes" in upload(client_for(editor), a="A.", b="B.").text
    assert upload(client_for(editor)).status_code == 400
