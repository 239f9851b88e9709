"""Hosts that are not set up yet: an old Python, no certificates, another system."""

import asyncio
import os
import shutil
import signal
import ssl
import subprocess
import sys
from functools import partial
from pathlib import Path

import discord
import pytest

from bot import worker
from bot.config import ConfigError
from bot.hosting import serve
from bot.rules.refusal import Refusal

ROOT = Path(__file__).parents[2]


def test_make_names_the_python_that_is_needed(tmp_path):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 9, 6)")
    made = subprocess.run(
        ["make", "demo", f"PYTHON={sys.executable}"],
        cwd=tmp_path,
        env={"PATH": os.environ["PATH"], "PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (made.returncode, (tmp_path / ".venv").exists()) == (2, False)
    assert "needs Python 3.11 or later" in made.stdout


async def test_an_untrusted_certificate_is_not_blamed_on_the_network(config, monkeypatch):
    key, certificate = config.database.with_name("key.pem"), config.database.with_name("cert.pem")
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"]
    await asyncio.to_thread(
        subprocess.run, [*command, "-keyout", key, "-out", certificate], check=True
    )
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)
    async with await asyncio.start_server(lambda *_: None, "127.0.0.1", 0, ssl=context) as server:
        port = server.sockets[0].getsockname()[1]
        monkeypatch.setattr(discord.http.Route, "BASE", f"https://127.0.0.1:{port}/api")
        monkeypatch.setattr(signal, "signal", lambda *_: None)
        with pytest.raises(ConfigError, match="Install Certificates"):
            await serve(config, "token")


def test_a_workers_time_is_capped_on_macos_too(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.platform = 'darwin'")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(Refusal, match="too long"):
        worker.run(worker.Job(partial(sum, range(10**12)), 0.5, "too long"))
