import pytest

from scripts import translations


def test_a_misspelt_app_is_refused_before_anything_is_written(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(translations, "ROOT", tmp_path)
    with pytest.raises(SystemExit):
        translations.main(["reveiwer"])
    assert "reveiwer is not a package" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
