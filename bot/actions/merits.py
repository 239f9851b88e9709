"""`/merits`: awarding, spending and the ledger."""

from collections.abc import Callable, Sequence

from bot.actions.casting import GAME, avatar_of
from bot.actions.finding import acting, present, several
from bot.actions.sheets import looked_up
from bot.actions.table import Table
from bot.cards.card import Card
from bot.cards.merits import award_card, ledger_card, purchase_card
from bot.records.characters import MAX_REASON, Character, LedgerLine
from bot.rules.lejendary import merits as rules
from bot.rules.lejendary.avatar import Avatar
from bot.rules.lejendary.merits import MAX_AWARD, MAX_POINTS, Purchase
from bot.rules.lejendary.powers import read_grade
from bot.rules.names import listed, nearest, pick
from bot.rules.refusal import Ask, Refusal, at_most, quote, within


def _earner(character: Character) -> Avatar:
    avatar = avatar_of(character)
    if character.npc:
        raise Refusal(f"{character.name} is an NPC, and has no Merits. Edit its sheet instead.")
    return avatar


def book(
    table: Table, was: Character, now: Character, ability: str | None, reason: str
) -> LedgerLine:
    """Saves a character whose Merits have changed, with the ledger line that accounts for it."""
    table.store.characters.put(now)
    line = LedgerLine(
        id=table.new_id(),
        character=now.id,
        at=table.caller.now,
        by=table.caller.user,
        general=now.merits.general - was.merits.general,
        specific=now.merits.tied_to(ability) - was.merits.tied_to(ability),
        ability=ability,
        reason=reason,
    )
    return table.store.ledger.put(line)


def award(table: Table, amount: int, who: str, ability: str | None, reason: str | None) -> Card:
    table.require_gm("award Merits")
    if not within("An award", amount, -MAX_AWARD, MAX_AWARD):
        raise Refusal("Give an amount, such as `250`. A negative one corrects a mistake.")
    reason = at_most("A reason", " ".join((reason or "").split()), MAX_REASON)
    characters, away = present(several(table, who, game=GAME))
    tied_to = _ability(ability, characters) if ability else None
    awards = []
    for was in characters:
        _earner(was)
        now = was.but(merits=was.merits.plus(amount, tied_to))
        awards.append((now, book(table, was, now, tied_to, reason)))
    what = f"{amount} Merits" + (f" for {tied_to}" if tied_to else "")
    table.log(f"awarded {what} to {listed([c.name for c in characters], most=30)}")
    return award_card(f"{'Award' if amount > 0 else 'Correction'}: {what}", awards, reason, away)


def abilities_of(characters: Sequence[Character]) -> list[str]:
    names = (name for c in characters for name in (*_earner(c).abilities, *c.merits.specific))
    return list(dict.fromkeys(names))


def _ability(typed: str, characters: Sequence[Character]) -> str:
    """It need not be on a sheet yet, but a likely typo is asked about. Quotes mean "as typed"."""
    if typed.startswith('"'):
        return rules.ability_name(typed.strip('"'))
    owned = abilities_of(characters)
    name = rules.ability_name(typed)
    if found := pick(name, owned, "ability"):
        return found
    if near := nearest(name, owned):
        raise Ask(
            f"Nobody here has {quote(name)}. Did you mean {near}?", "ability", [near, f'"{name}"']
        )
    return name


def _buy(table: Table, who: str | None, choose: Callable[[Avatar], Purchase]) -> Card:
    was = acting(table, who, GAME)
    avatar = _earner(was)
    purchase = choose(avatar)
    merits = was.merits.pay(purchase)
    now = was.but(sheet=purchase.made_by(avatar), merits=merits)
    line = book(table, was, now, purchase.ability, purchase.what)
    table.log_edit(now, f"{now.name} spent {purchase.price} Merits: {purchase.what}")
    return purchase_card(now, purchase, line)


def spend(table: Table, on: str, points: int, who: str | None) -> Card:
    within("The number of points", points, 1, MAX_POINTS)
    return _buy(table, who, lambda avatar: rules.raise_score(avatar, on, points))


def learn_ability(table: Table, name: str, who: str | None) -> Card:
    return _buy(table, who, lambda avatar: rules.learn_ability(avatar, name))


def learn_power(table: Table, name: str, grade: str, dice: str | None, who: str | None) -> Card:
    return _buy(table, who, lambda avatar: rules.learn_power(avatar, name, read_grade(grade), dice))


def ledger(table: Table, who: str | None) -> Card:
    return turn_page(table, looked_up(table, who, GAME).id, "1")


def turn_page(table: Table, character: str, page: str) -> Card:
    shown = table.character(character)
    _earner(shown)
    lines = table.store.ledger.all(character=shown.id)
    return ledger_card(shown, lines, int(page)).in_place_of(table.caller.message)
