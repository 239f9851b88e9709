"""`/setup`."""

from bot.actions.finding import game_here
from bot.actions.table import Table
from bot.cards.card import Card
from bot.cards.settings import settings_card
from bot.records.log import Undoer
from bot.records.settings import TableGame
from bot.rules.games import GameName
from bot.rules.refusal import Refusal


def setup(
    table: Table,
    gm_role: int | None,
    no_gm_role: bool,
    game: GameName | None,
    **switches: bool | None,
) -> Card:
    flipped = {name: on for name, on in switches.items() if on is not None}
    role_changes = gm_role is not None or no_gm_role
    if not (flipped or game or role_changes):
        return settings_card(table.settings, game_here(table)).privately()
    table.require_gm("change the settings")
    if role_changes and not table.caller.manager:
        raise Refusal("Only someone with Manage Server can choose the GM role.")
    if gm_role == table.caller.server:
        raise Refusal(
            "With @everyone as the GM role, all would see the NPCs' numbers. Choose another."
        )
    if flipped or role_changes:
        settings = table.settings.but(switches=table.switches.but(**flipped))
        table.store.settings.put(settings.but(gm_role=gm_role) if role_changes else settings)
    if game:
        table.store.table_games.put(TableGame(channel=table.caller.seat, game=game))
    told = ["the GM role"] * role_changes + [f"the game to {game}"] * bool(game)
    told += [f"{name} {'on' if on else 'off'}" for name, on in flipped.items()]
    table.log(f"set {', '.join(told)}", undoer=Undoer.MANAGER if role_changes else Undoer.GM)
    return settings_card(table.settings, game_here(table))
