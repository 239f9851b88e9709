import re
from pathlib import Path

import pytest

from bot.config import Config, ConfigError, load_config

CLEAN = "token = 'abc.def'\ndatabase = 'données/bot.db'\nbackups_kept = 3\n"


@pytest.fixture(autouse=True)
def nothing_inherited(monkeypatch, tmp_path):
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    monkeypatch.delenv("ROLLUNDER_DATABASE", raising=False)
    monkeypatch.chdir(tmp_path)


def load(text, encoding="utf-8"):
    Path("config.toml").write_bytes(text.encode(encoding))
    return load_config(None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("token", "TOKEN"),
    ],
)
def test_as_people_save_it(text, encoding):
    assert load(text, encoding) == Config(
        token="abc.def", database="données/bot.db", backups_kept=3
    )


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named(encoding):
    with pytest.raises(ConfigError, match="not in UTF-8"):
        load(CLEAN, encoding)


def test_the_environment_wins_and_is_enough(monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", " from.env\n")
    assert load_config(None).required_token() == "from.env"
    monkeypatch.setenv("ROLLUNDER_DATABASE", "/data/x.db")
    config = load(CLEAN)
    assert (config.required_token(), config.backups.folder) == ("from.env", Path("/data/backups"))


def test_paths_are_relative_to_the_file(tmp_path):
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc/bot.toml").write_text(CLEAN, encoding="utf-8")
    assert load_config(tmp_path / "etc/bot.toml").database == tmp_path / "etc/données/bot.db"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("token = SECRET", "line 1"),
        ("token = “SECRET”", "straight quotes"),
        ("tokn = 'SECRET'", "Did you mean token"),
        ("token = ['SECRET']", "Fix `token`"),
        ("token = 'Bot SECRET'", "spaces"),
        ("token = 'SECRET'\nbackups_kept = 0", "Fix `backups_kept`"),
        ("token = ''", "DISCORD_TOKEN"),
    ],
)
def test_an_error_is_one_line_without_the_token(text, why):
    with pytest.raises(ConfigError, match=why) as error:
        load(text).required_token()
    assert not re.search("SECRET|\n", str(error.value))


def test_the_example_explains_every_key():
    example = (Path(__file__).parents[2] / "config.example.toml").read_text(encoding="utf-8")
    assert load(example) == Config()
    assert load(re.sub(r"^# (?=\w+ = )", "", example, flags=re.M)).model_fields_set == set(
        Config.model_fields
    )
