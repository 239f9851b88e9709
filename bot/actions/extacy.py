"""Extacy's own rolls: `/fatigue`, `/evade` and `/soak`."""

from bot.actions import calls, checks
from bot.actions.finding import acting, own, several
from bot.actions.health import harm, numbers
from bot.actions.pools import roll_amount, whose_pools
from bot.actions.table import Table
from bot.cards.attacks import landings_card
from bot.cards.card import Card
from bot.cards.checks import check_card, fatigue_line
from bot.cards.text import receipt
from bot.records.characters import PARTY, Character
from bot.rules.damage import Damage
from bot.rules.extacy.combat import roll_evasion
from bot.rules.extacy.hero import Hero
from bot.rules.keyboards import plain_keys
from bot.rules.names import fold, listed
from bot.rules.outcomes import Hit, read_modifier
from bot.rules.refusal import Refusal, respelling

GAME = "extacy"
FATIGUE_STAT = "Constitution"


def hero_of(character: Character) -> Hero:
    if not isinstance(character.sheet, Hero):
        raise Refusal(
            f"That is a rule of Extacy, and {character.name} is from {character.sheet.words.game}. "
            "Try `/check` or `/hp`."
        )
    return character.sheet


def fatigue(table: Table, who: str | None, mod: str | None) -> Card:
    if who is None and table.is_gm and not own(table, GAME):
        who = PARTY
    if who and fold(who) == PARTY:
        party = several(table, who, game=GAME)
        hero_of(party[0])
        return calls.call_on(table, party, FATIGUE_STAT, mod, fatigue=True)
    character = acting(table, who, GAME)
    hero = hero_of(character)
    score = hero.score(FATIGUE_STAT)
    rolled = hero.check(score, hero.modifier(mod, score), table.roll, table.switches)
    checks.record(table, character, rolled)
    title = f"{character.name} rolls for fatigue"
    return check_card(
        title, rolled, fatigue_line(rolled, hidden=character.npc), hidden=character.npc
    )


def evade(table: Table, mod: str | None, who: str | None, ask: bool | None) -> Card:
    character = acting(table, who, GAME)
    hero = hero_of(character)
    if ask is not None:
        way = "is asked whether to evade each hit" if ask else "evades automatically"
        table.store.characters.put(character.but(asks_to_evade=ask))
        table.log_edit(character, f"{character.name} now {way}")
        return receipt(f"From now on {character.name} {way}.", private=character.npc)
    if hero.down:
        raise Refusal(f"{character.name} is down, and does not evade. Use `/soak` for the damage.")
    if not hero.evade_percent:
        raise Refusal(
            f"{character.name} has no Evade%. Add it with `/character edit stats:evade 20%`."
        )
    rolled = roll_evasion(hero.evade_percent, read_modifier(mod), table.roll, table.switches)
    checks.record(table, character, rolled)
    return check_card(f"{character.name} tries to evade", rolled, hidden=character.npc)


def soak(table: Table, damage: str, who: str | None) -> Card:
    characters, _ = whose_pools(table, who, GAME)
    with respelling("damage"):
        amount = roll_amount(table, damage)
    if plain_keys(damage).lstrip().startswith("-") or (amount.value < 0 and not table.rolled):
        raise Refusal("Give the damage without a minus sign, as in `/soak damage:8` or `2d4`.")
    hit, landings = Hit(damage=Damage((), amount.value)), []
    for character in characters:
        landing = hero_of(character).take(hit, table.roll, table.switches)
        hurt = harm(table, character, landing.taken)
        table.log(f"{hurt.name} soaked a blow and took {landing.taken}", numbers(hurt))
        landings.append((hurt, landing))
    names = listed([character.name for character in characters], most=3)
    return landings_card(
        f"{names} {'soaks' if len(characters) == 1 else 'soak'}", landings, amount.working
    )
