"""Rewrites the docs' generated sections and replays their examples: python -m tests.docs.refresh

An example is a `console` block. Its indented lines are output, and the others are played, in order,
on the sample table.
"""

import asyncio
import re
from pathlib import Path

from bot.sandbox.session import open_stage, seat_samples
from bot.sandbox.transcript import transcript
from tests.docs.generated import sections

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


async def refreshed(text, stage):
    generated = sections(stage.commands)
    text = re.sub(
        r"(<!-- generated: (.+?) -->\n).*?(?=<!-- end -->)",
        lambda section: f"{section[1]}\n{generated[section[2]]}\n\n",
        text,
        flags=re.DOTALL,
    )
    pieces = re.split(r"(?<=```console\n)(.*?)(?=\n```)", text, flags=re.DOTALL)
    for index in range(1, len(pieces), 2):
        replayed = []
        for line in re.findall(r"^\S.*", pieces[index], re.MULTILINE):
            replayed += [line, *(row.plain for row in transcript(stage, await stage.play(line)))]
        pieces[index] = "\n".join(replayed)
    return "".join(pieces)


async def main():
    for page in PAGES:
        async with open_stage() as stage:
            await seat_samples(stage)
            await stage.play("in #lejendary")
            text = await refreshed(page.read_text(encoding="utf-8"), stage)
            page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(main())
