from commands import Carnet
from support import make_repo


def test_a_folder_has_no_memory_until_it_is_switched_on(repo, user_home):
    carnet = Carnet(repo)
    for arguments in (["list"], ["add", "Text."], ["status"], ["env"]):
        assert "carnet on" in carnet.refuses(*arguments)
    assert list(user_home.iterdir()) == []
    assert "restart" in carnet("on")
    assert carnet("status", "--short") == "shop 0/1000\n"


def test_off_stops_intake_and_new_sessions_and_keeps_the_notes(carnet):
    carnet("add", "Stays.", "--name", "Kept")
    agent = carnet.session("codex")
    assert "restart" in carnet("off")
    agent.drop("late.md", "# Late\n\nText.")
    assert carnet.names() == ["Kept"]
    assert [(item["tray"], item["agent"]) for item in carnet.json("trays")] == [("pending", "codex")]
    assert "is off" in agent.refuses("search", "stays")
    assert "is off" in carnet.refuses("env")
    assert agent("run", "--", "sh", "-c", 'echo "[$CARNET_MEMORY$CARNET_MEMORY_INBOX]"') == "[]\n"
    carnet("on")
    assert carnet.names() == ["Late", "Kept"]


def test_a_moved_folder_is_offered_its_notebook(carnet, repo):
    carnet("add", "Stays.", "--name", "Kept")
    moved = Carnet(repo.rename(repo.with_name("elsewhere")))
    assert "Re-attach" in moved.refuses("on")
    moved("on", stdin="y\n")
    assert moved.names() == ["Kept"]


def test_a_project_is_reached_by_name_or_path_and_may_hold_several_folders(carnet, tmp_path):
    carnet("add", "Text.", "--name", "Kept")
    other = Carnet(make_repo(tmp_path / "docs"))
    carnet("project", "rename", "store")
    assert (
        other.names("--project", "store", "list") == other.names("list", "--project", "../shop") == ["Kept"]
    )
    carnet("project", "add-folder", other.cwd)
    assert other.names() == ["Kept"]
    assert [len(project["folders"]) for project in carnet.json("project", "list")] == [2]


def test_home_is_taken_from_the_option_then_the_variable(repo, tmp_path, user_home):
    carnet = Carnet(repo, CARNET_HOME=str(tmp_path / "one"))
    carnet("--home", tmp_path / "two", "on")
    assert "carnet on" in carnet.refuses("list")
    carnet("--home", tmp_path / "two", "run", "--", "carnet", "add", "Inside.", "--name", "Kept")
    assert carnet.having(CARNET_HOME=str(tmp_path / "two")).names() == ["Kept"]
    assert list(user_home.iterdir()) == []


def test_settings_are_read_as_people_type_them(carnet):
    carnet("config", "Private", " YES ")
    assert (carnet("config", "private"), carnet.json("config")["private"]) == ("on\n", True)
    assert "on or off" in carnet.refuses("config", "private", "perhaps")
    assert "The settings are" in carnet.refuses("config", "colour")


def test_a_private_project_is_closed_to_other_projects_sessions(carnet, tmp_path):
    stranger = Carnet.switched_on(make_repo(tmp_path / "other")).session("codex")
    assert stranger.names("--project", "shop", "list") == []
    carnet("config", "private", "on")
    assert "private" in stranger.refuses("--project", "shop", "list")
    assert carnet.session("claude").names() == []


def test_clear_delete_and_reset_say_what_will_go_and_need_consent(carnet, user_home):
    carnet("add", "Text.", "--name", "Kept")
    for arguments in (["clear"], ["clear", "--confirm", "other"], ["project", "delete"], ["reset"]):
        assert "notes: 1" in carnet.refuses(*arguments)
    assert carnet.names() == ["Kept"]
    carnet("clear", stdin="shop\n")
    assert carnet.names() == []
    carnet("project", "delete", "--yes")
    assert carnet.json("project", "list") == []
    carnet("reset", "--yes")
    assert [path for path in user_home.rglob("*") if path.is_file()] == []
