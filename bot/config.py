"""Settings, from `config.toml` and the environment."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError

from bot.rules.text.names import hint
from bot.rules.value import Value
from bot.store.backups import Backups

DEFAULT_FILE = Path("config.toml")
_ENVIRONMENT_VARIABLES = {"token": "DISCORD_TOKEN", "database": "ROLLUNDER_DATABASE"}
_KEYS_OF_PATHS = ("database", "backup_folder")
_MAX_FILE = 100_000  # bytes


class ConfigError(Exception):
    """A problem with the set-up. Its one-line message names the fix, and no value from the file."""


class Config(Value):
    token: SecretStr | None = None
    database: Path = user_data_path("rollunder", appauthor=False) / "rollunder.db"
    backup_folder: Path | None = None
    backups_kept: Annotated[int, Field(ge=1, le=1_000)] = 14
    contact: Annotated[str, Field(max_length=300)] = ""

    @property
    def backups(self) -> Backups:
        folder = self.backup_folder or self.database.parent / "backups"
        return Backups(self.database, folder, self.backups_kept)

    def required_token(self) -> str:
        token = self.token.get_secret_value().strip() if self.token else ""
        if not token:
            raise ConfigError("There is no token. Set DISCORD_TOKEN, or `token` in config.toml.")
        if not re.fullmatch(r"[\w.-]+", token, re.ASCII):
            raise ConfigError("The token has spaces or odd characters in it. Copy it again, alone.")
        return token


def load_config(path: Path | None) -> Config:
    """Loads the file, which is optional unless `path` is given. The environment overrides it."""
    file = path or DEFAULT_FILE
    values = _read(file) if path or file.exists() else {}
    for key in _KEYS_OF_PATHS:  # a relative path starts from the file's folder
        if isinstance(values.get(key), str):
            values[key] = file.parent / Path(values[key]).expanduser()
    for key, variable in _ENVIRONMENT_VARIABLES.items():
        if os.environ.get(variable):
            values[key] = os.environ[variable]
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        raise ConfigError(_first_problem(error, file)) from None


def _first_problem(error: ValidationError, file: Path) -> str:
    """Returns a line that says which key of the file to fix, and how."""
    problem = error.errors()[0]
    key = str(problem["loc"][0])
    if problem["type"] == "extra_forbidden":  # pydantic's name for an unknown key
        did_you_mean = hint(key, list(Config.model_fields))
        return f"{file} has an unknown key, `{key[:20]}`.{did_you_mean}"
    return f"Fix `{key}` in {file}: {problem['msg']}."


def _read(file: Path) -> dict[str, Any]:
    """Returns the TOML file's settings, with keys in lower case and blank values left out."""
    try:
        if file.stat().st_size > _MAX_FILE:
            raise ConfigError(
                f"{file} is over {_MAX_FILE:,} bytes. Start from config.example.toml."
            )
        # Windows editors may begin a UTF-8 file with a byte order mark.
        values = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ConfigError(f"Cannot read {file} ({error.strerror}). Check its path.") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{file} is not in UTF-8. Save it again with that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(
            f"{file} is not valid TOML: {error}. Put text in straight quotes: key = 'text'."
        ) from None
    return {key.lower(): value for key, value in values.items() if value != ""}
