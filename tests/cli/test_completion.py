"""Tab, pressed in the real shells."""

import shutil

import pytest

from commands import Carnet
from support import make_repo
from terminal import Tmux, needs_tmux, wait_until

SHELLS = {
    "bash": ("bash --norc", 'eval "$(carnet completion bash)"'),
    "zsh": ("zsh -f", 'autoload -U compinit; compinit -u -D; eval "$(carnet completion zsh)"'),
    "fish": ("fish --no-config", "carnet completion fish | source"),
}
AWKWARD = """Run $(touch ran) `touch ran`, it's 50% "odd" \\ * !! é"""
COLON = "Deploy: the long way"


def offered(carnet, line):
    asking = carnet.having(
        _CARNET_COMPLETE="bash_complete", COMP_WORDS=f"carnet {line}", COMP_REPLACED=line.split(" ")[-1]
    )
    done = asking.run()
    assert done.stderr == ""
    return [each.removeprefix("plain,") for each in done.stdout.split()]


@needs_tmux
@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_and_names_and_a_name_stays_text(shell, carnet, repo, user_home):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    carnet("add", "Quote everything.", "--name", AWKWARD)
    carnet("add", "It takes an hour.", "--name", COLON)
    carnet("project", "rename", "my $shop")
    start, setup = SHELLS[shell]
    with Tmux(user_home) as tmux:
        pane = tmux.open(start, repo, size=(200, 50))
        pane.type(f"{setup}; echo rea''dy\r")
        pane.wait_for("ready")
        for number, (keys, name) in enumerate(
            [
                ("sho\tRu\t", AWKWARD),
                ('show "Run \t', AWKWARD),
                ("show 'Run \t", AWKWARD),
                ("--project my\tshow Deploy:\\ t\t", COLON),
                ("--project=my\tshow dep\t", COLON),
            ]
        ):
            pane.type(f"carnet {keys} >out 2>&1; mv out {number}\r")
            wait_until((repo / str(number)).exists, pane.text)
            assert (repo / str(number)).read_text() == carnet("show", name), pane.text()
    assert not (repo / "ran").exists()


def test_the_names_are_those_that_the_command_can_take(carnet, tmp_path):
    for name in ("Kept", "Trashed", "--yes"):
        carnet("add", f"About {name}.", f"--name={name}")
    carnet("rm", "Trashed", "--yes")
    carnet("add", "For every project.", "--name", "Everywhere", "--global")
    Carnet.switched_on(make_repo(tmp_path / "site"))("add", "Elsewhere.", "--name", "Other")

    assert offered(carnet, "rm ") == ["Kept"]
    assert offered(carnet, "rm -- -") == ["--yes"]
    assert offered(carnet, "restore ") == ["Trashed"]
    assert offered(carnet, "edit --global ") == ["Everywhere"]
    assert offered(carnet, "show --project site ") == ["Other"]
    assert offered(carnet, "project delete s") == ["shop", "site"]


def test_tab_is_silent_where_there_is_no_notebook(tmp_path, user_home):
    assert offered(Carnet(tmp_path), "show ") == []
    assert list(user_home.iterdir()) == []
