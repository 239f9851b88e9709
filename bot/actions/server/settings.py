"""`/setup`."""

from bot.actions.base.action import READING, Done, SetUpCheck, action
from bot.actions.base.party import game_here
from bot.actions.base.table import Table
from bot.cards.card import Card, Verb, button
from bot.cards.settings import settings_card
from bot.records import logged
from bot.records.log import Undoer
from bot.records.settings import TableGame
from bot.rules.games import GameName
from bot.rules.refusal import Refusal
from bot.rules.switches import switch_title


@action("settings.setup")
def setup(
    table: Table,
    gm_role: int | None,
    no_gm_role: bool,
    game: GameName | None,
    refund_aeps: bool | None,
    strictly_under: bool | None,
    sure_hits: bool | None,
) -> Card | Done:
    """Changes the settings that are given, or shows them all if none is.

    `gm_role` is a role's id, and `no_gm_role` clears it. The last three switch house rules on or
    off.
    """
    switches = {
        "refund_aeps": refund_aeps,
        "strictly_under": strictly_under,
        "sure_hits": sure_hits,
    }
    given_switches = {name: on for name, on in switches.items() if on is not None}
    sets_the_role = gm_role is not None or no_gm_role
    if not (given_switches or game or sets_the_role):
        card = _card(table).privately()
        return card.with_buttons(button("Check", Verb.CHECK_SET_UP)) if table.is_gm else card
    table.require_gm("change the settings")
    if sets_the_role:
        _require_may_choose(table, gm_role)

    changes = {switch_title(name): "on" if on else "off" for name, on in given_switches.items()}
    if given_switches:
        table.store.settings.put(table.settings.but(switches=table.switches.but(**given_switches)))
    if game:
        table.store.table_games.put(TableGame(channel=table.caller.seat, game=game))
        changes["the game"] = f"to {game}"
    if sets_the_role:
        table.store.settings.put(table.settings.but(gm_role=gm_role))
        changes["the GM role"] = ""  # the log says only "set the GM role"
    events = [logged.SettingChanged(setting=name, value=value) for name, value in changes.items()]
    return Done(_card(table), events, Undoer.MANAGER if sets_the_role else Undoer.GM)


def _require_may_choose(table: Table, gm_role: int | None) -> None:
    if not table.caller.manager:
        raise Refusal("Only someone with Manage Server can choose the GM role.")
    if gm_role == table.caller.server:  # @everyone has the server's own id
        raise Refusal(
            "With @everyone as the GM role, all would see the NPCs' numbers. Choose another."
        )


@action("settings.check", READING)
def check(table: Table) -> SetUpCheck:
    """Asks for a check of the bot's set-up, which `ui` carries out, as it needs Discord."""
    table.require_gm("check my set-up")
    return SetUpCheck()


def _card(table: Table) -> Card:
    return settings_card(table.settings, game_here(table), table.caller.missing_permissions)
