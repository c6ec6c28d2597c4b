from pathlib import Path

from commands import Carnet
from support import make_repo


def names(report):
    return sorted(project["name"] for project in report["projects"])


def test_storage_covers_every_project_from_anywhere_unless_narrowed(carnet, tmp_path):
    carnet("add", "Prices are in cents.")
    Carnet.switched_on(make_repo(tmp_path / "blog"))
    outside = Carnet(tmp_path)
    report = outside.json("storage")
    assert names(report) == ["blog", "shop"]
    assert report["bytes"] == sum(p.stat().st_size for p in Path(report["path"]).rglob("*") if p.is_file())
    narrowed = outside("storage", "--project", "shop")
    assert "1 note of 1,000 allowed" in narrowed and "blog" not in narrowed
    assert "no project or folder 'nope'" in outside.refuses("storage", "--project", "nope")
    assert names(carnet.session("claude").json("storage")) == ["shop"]


def test_storage_before_any_project_is_zero_and_creates_nothing(tmp_path):
    report = Carnet(tmp_path).json("storage")
    assert (report["bytes"], report["projects"]) == (0, [])
    assert not Path(report["path"]).exists()
