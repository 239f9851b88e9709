"""What an evening asks of Discord, and how soon a forecast first answers, on the strict fake."""

from statistics import median
from time import perf_counter

from benchmarks.forecast import SIDES
from benchmarks.report import report
from tests.loopback import GM, until
from tests.strict_discord import StrictDiscord

STATS = "health 900, precision 40, speed {}, weapons 50, sword d6"
PLAYERS = range(GM + 1, GM + 5)
ANN, BO, CY, DI = PLAYERS
ROUNDS = 3


async def requests_for_each_action(folder):
    async with StrictDiscord() as discord, discord.running(folder / "evening.db"):
        for speed, member in zip((100, 80, 60, 40), PLAYERS, strict=True):
            await new(discord, member, f"Hero{speed}", STATS.format(speed))
        await new(discord, GM, "Orc", STATS.format(1), npc=True)
        roll = (ANN, "roll", {"dice": "d6"})
        actions = {
            "/fight start": (1, 0, [(GM, "fight start", {"foe": "Orc x4"})]),
            "An attack in two taps": (5, 1, [(ANN, "[Attack]", {}), (ANN, "[Orc 1]", {})]),
            "/attack": (2, 0, [(BO, "attack", {"target": "Orc 1"})]),
            "Pass": (2, 0, [(CY, "[Pass]", {})]),
            "One /roll": (3, 1, [roll]),
            "A burst of five": (7, 1, [roll] * 5),
            "A private change, not shown": (1, 0, [(GM, "aep", {"change": "-1", "who": "Orc 2"})]),
            "/fight show": (2, 0, [(DI, "fight show", {})]),
        }
        for name, (most, most_posts, steps) in actions.items():
            await discord.quiet(1.5)
            before = len(discord.log)
            for member, command, options in steps:
                assert await discord.act(member, command, **options)
            await discord.quiet(1.5)
            made = discord.log[before:]
            posts = sum(request[:2] == ("POST", "channels") for request in made)
            figure, met = f"{len(made)} requests, {posts} posts", len(made) <= most
            report(name, figure, f"{most} and {most_posts}", met and posts <= most_posts)


async def new(discord, member, name, stats, game="lejendary", **more):
    await discord.act(member, "character new", game=game, name=name, stats=stats, **more)


async def a_forecasts_first_answer(folder):
    for game, (ours, theirs) in SIDES.items():
        async with StrictDiscord() as discord, discord.running(folder / f"{game}.db"):
            for number, member in enumerate(PLAYERS):
                await new(discord, member, f"Hero{number}", ours, game)
            await new(discord, GM, "Orc", theirs, game, npc=True)
            for foes in (4, 2):
                runs = [await timed_forecast(discord, foes) for _ in range(ROUNDS)]
                first, full = map(median, zip(*runs, strict=True))
                figure = f"{first / full:.2f}x: {first:.2f} s, and in full {full:.1f} s"
                report(f"First answer, {game}, 4 on {foes}", figure, "0.2x", first / full <= 0.2)


async def timed_forecast(discord, foes):
    discord.messages.clear()
    started, times = perf_counter(), []
    await discord.act(GM, "forecast", foe=f"Orc x{foes}")
    for words in ("The party wins", "From 2,000"):
        await until(lambda words=words: words in str(discord.messages))
        times.append(perf_counter() - started)
    return times
