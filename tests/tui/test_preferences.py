import pytest
from textual.color import Color

import carnet_themes
from carnet.errors import Invalid
from carnet.notes.model import TYPES
from carnet_tui import preferences
from tui.driving import burst, in_asyncio, prefer, press, running, screen_of, words_of

THEMES = carnet_themes.load()[0]


def background(pilot):
    return pilot.app.screen_stack[0].styles.background.hex.lower()


def luminance(colour):
    parts = [
        v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in Color.parse(colour).normalized
    ]
    return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]


@pytest.mark.parametrize(("name", "least"), [("dark", 4), ("light", 4.5), ("high-contrast", 7)])
def test_text_stands_out_from_every_background(name, least):
    colours = THEMES[name].colours
    grounds = ("background", "surface", "panel", "cursor")
    assert {f"type-{each}" for each in TYPES} <= colours.keys()
    for role in colours.keys() - {*grounds, "frame"}:
        for ground in grounds:
            low, high = sorted((luminance(colours[role]), luminance(colours[ground])))
            assert (high + 0.05) / (low + 0.05) >= least, (role, ground)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('[colours]\nprimary = "bleu"', "colours.primary"),
        ("[colours]\nprimary = [1]", "colours.primary"),
        ('[colours]\nprimry = "red"', "colours.primry"),
        ('base = "area"', "base"),
        ("colors = 1", "colors"),
        ("colours = 1", "colours"),
        ("[colours", "line 1"),
    ],
)
def test_a_bad_theme_is_left_out_and_its_field_named(tmp_path, text, named):
    (tmp_path / "mine.toml").write_text(text + "\n")
    themes, [problem] = carnet_themes.load(tmp_path)
    assert themes == THEMES
    assert "mine.toml" in problem and named in problem


@in_asyncio
async def test_a_persons_own_theme_is_worn_beside_a_bad_one(book):
    prefer('base = "light"\n[colours]\nbackground = "#fff0e0"', "themes/my area.toml")
    prefer('[colours]\nerror = "rouge"', "themes/bad.toml")
    prefer('theme = "my area"')
    async with running(book) as pilot:
        assert background(pilot) == "#fff0e0"
        assert "bad.toml: colours.error" in words_of(screen_of(pilot.app))


@in_asyncio
async def test_a_theme_is_previewed_and_remembered_only_when_chosen(book):
    path = prefer("# Mine.\ntheme = 'dark'  # for now\n[keys]\napp.theme = 'T'\n")
    async with running(book) as pilot:
        await press(pilot, "T", "j")
        assert background(pilot) == THEMES["light"].colours["background"]
        await press(pilot, "q")
        assert background(pilot) == THEMES["dark"].colours["background"]
        await burst(pilot, *":theme", "enter", "j", "j", "enter")
    assert path.read_text() == "# Mine.\ntheme = \"high-contrast\"  # for now\n[keys]\napp.theme = 'T'\n"
    async with running(book) as pilot:
        assert background(pilot) == "#000000"


def test_remembering_a_theme_keeps_a_link_and_never_overwrites_a_broken_file(tmp_path):
    (tmp_path / "tui.toml").symlink_to(real := tmp_path / "dotfiles" / "carnet.toml")
    preferences.remember_theme(tmp_path, "light")
    assert real.read_text() == 'theme = "light"\n'
    real.write_text("[keys")
    with pytest.raises(Invalid, match="not remembered"):
        preferences.remember_theme(tmp_path, "dark")
    assert real.read_text() == "[keys"
    assert "tui.toml is ignored" in preferences.read(tmp_path).problems[0]


@in_asyncio
async def test_good_keys_work_and_each_bad_line_is_reported(shop):
    prefer(
        '[keys]\n"app.help" = ["!", "f5"]\nlist.sideways = "x"\n'
        'list.up = "contrl+k"\nlist.down = ["g", "home"]'
    )
    async with running(shop) as pilot:
        screen = words_of(screen_of(pilot.app))
        for part in ("! help", "keys.list.sideways", "'contrl+k'", "list.first is left"):
            assert part in screen
        assert "─ Help ─" in await press(pilot, "f5")
