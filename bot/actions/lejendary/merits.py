"""`/merits`: awarding, spending and the ledger."""

from collections.abc import Sequence

from bot.actions.base.action import READING, Done, action
from bot.actions.base.finding import acting_character
from bot.actions.base.groups import find_several
from bot.actions.base.party import callers_characters
from bot.actions.base.presence import present_and_absent, require_living
from bot.actions.base.table import Table
from bot.actions.characters.sheets import named_or_own_character
from bot.actions.lejendary.powers import GAME, avatar_of
from bot.cards.card import Card, Verb, button
from bot.cards.merits import advances_card, award_card, ledger_card, purchase_card
from bot.records import logged
from bot.records.characters import Character
from bot.records.ledger import MAX_REASON, LedgerLine
from bot.records.offers import Advances
from bot.records.redaction import all_seen, seen
from bot.rules.lejendary import merits as rules
from bot.rules.lejendary.avatar import Avatar
from bot.rules.lejendary.merits import MAX_AWARD, MAX_POINTS, Purchase
from bot.rules.lejendary.powers import PSYCHOGENICS, Power, read_grade
from bot.rules.refusal import Ask, Doubt, Refusal, require_short, require_within
from bot.rules.text.names import nearest, pick
from bot.rules.text.wording import quote


def _players_avatar(character: Character) -> Avatar:
    """Returns the sheet of a player's Lejendary character, and refuses any other."""
    avatar = avatar_of(character)
    if character.npc:
        raise Refusal(f"{character.name} is an NPC, and has no Merits. Edit its sheet instead.")
    return avatar


def save_with_ledger_line(
    table: Table, before: Character, after: Character, ability: str | None, reason: str
) -> LedgerLine:
    """Saves a character whose Merits have changed, with the ledger line that accounts for it.

    `ability` is the Ability whose tied Merits changed, if any.
    """
    table.store.characters.put(after)
    # Other players may not read a reason typed away from the seat, as in a private thread.
    typed_away_from_seat = after.seat is not None and after.seat != table.caller.room
    line = LedgerLine(
        id=table.new_id(),
        character=after.id,
        at=table.caller.now,
        by=table.caller.user,
        general=after.merits.general - before.merits.general,
        specific=after.merits.tied_to(ability) - before.merits.tied_to(ability),
        ability=ability,
        reason=reason,
        aside=typed_away_from_seat,
    )
    return table.store.ledger.put(line)


@action("merits.award")
def award(table: Table, amount: int, who: str, ability: str | None, reason: str | None) -> Done:
    """Gives `amount` Merits to each of `who`. With `ability`, they are tied to that Ability.

    Merits are Lejendary's experience points. A negative `amount` corrects a mistake.
    """
    table.require_gm("award Merits")
    require_within("An award", amount, -MAX_AWARD, MAX_AWARD)
    if amount == 0:
        raise Refusal("Give an amount, such as `250`. A negative one corrects a mistake.")
    reason = require_short("A reason", " ".join((reason or "").split()), MAX_REASON)
    characters, away = present_and_absent(find_several(table, who, game=GAME, party_anywhere=True))
    if amount > 0:
        require_living(characters)
    tied_to = _ability_named(ability, characters) if ability else None

    awards, log_events = [], []
    for before in characters:
        _players_avatar(before)  # refuses an NPC
        after = before.but(merits=before.merits.plus(amount, tied_to))
        line = save_with_ledger_line(table, before, after, tied_to, reason)
        awards.append((seen(after), line))
        log_events.append(
            logged.Awarded(who=after.id, amount=line.amount, ability=tied_to or "", reason=reason)
        )

    if amount > 0:
        title = f"Award: {amount} Merits"
        can_buy = [c for c, _ in awards if rules.affordable(_players_avatar(c), c.merits)]
    else:
        title, can_buy = f"Correction: {amount} Merits", []
    if tied_to:
        title += f" for {tied_to}"
    card = award_card(title, awards, reason, all_seen(away), can_buy)
    if can_buy:
        offer = table.save_offer(Advances(avatars=tuple(avatar.id for avatar in can_buy)))
        card = card.with_buttons(button("What can I buy?", Verb.ADVANCES, offer))
    return Done(card, log_events)


@action("merits.advances", READING)
def advances(table: Table, offer: str) -> Card:
    """Lists what the caller's Avatars can buy. A GM with none sees the awarded Avatars instead."""
    terms = table.terms_of(offer, Advances)
    awarded = table.store.characters.with_ids(terms.avatars)
    if callers_awarded := [c for c in awarded if c.owner == table.caller.user]:
        return _advances_card(callers_awarded)
    if callers_ids := [c.id for c in callers_characters(table, GAME) if c.game == GAME]:
        return _advances_card(table.store.characters.with_ids(callers_ids))
    if table.is_gm and awarded:
        return _advances_card(awarded)
    raise Refusal("You have no Avatar here. Make one with `/character new`.")


def _advances_card(shown: Sequence[Character]) -> Card:
    """Lists what each of the first five Avatars can afford to buy with its Merits."""
    return advances_card(
        [(c, rules.affordable(_players_avatar(c), c.merits)) for c in all_seen(shown[:5])]
    )


@action("merits.buy_chosen")
def buy_chosen(table: Table, character: str, chosen: str) -> Done:
    """Buys one point. `chosen` is a score and its listed value, as in `Weapons|55`.

    A second press is refused, since the value has changed by then.
    """
    buyer = table.character(character)
    name, _, listed_value = chosen.rpartition("|")
    table.require_control(buyer)
    avatar = _players_avatar(buyer)
    value_now = (avatar.abilities | avatar.base_ratings).get(name, -1)  # -1 if the score has gone
    if f"{value_now:g}" != listed_value:
        raise Refusal(f"{name} has changed since that list was made. Nothing changed.")
    done = _buy(table, buyer, rules.raise_score(avatar, name, 1))
    done.redrawn_pressed_card = _advances_card([table.character(character)])
    return done


def abilities_of(characters: Sequence[Character]) -> list[str]:
    """Returns each Ability that any of the characters has, or has Merits tied to."""
    names: list[str] = []
    for character in characters:
        names += _players_avatar(character).abilities
        names += character.merits.specific
    return list(dict.fromkeys(names))


def _ability_named(typed: str, characters: Sequence[Character]) -> str:
    """Returns an award's Ability, which may be new. Asks about a likely typo, unless quoted."""
    if typed.startswith('"'):
        return rules.ability_name(typed.strip('"'))
    owned = abilities_of(characters)
    name = rules.ability_name(typed)
    if existing := pick(name, owned, "ability"):
        return existing
    if near := nearest(name, owned):
        raise Ask(
            f"Nobody here has {quote(name)}. Did you mean {near}?", "ability", [near, f'"{name}"']
        )
    return name


def _buy(table: Table, buyer: Character, purchase: Purchase) -> Done:
    """Has the buyer pay Merits for the purchase, and puts it on their sheet."""
    avatar = _players_avatar(buyer)
    merits_left = buyer.merits.pay(purchase)
    after = buyer.but(sheet=purchase.applied_to(avatar), merits=merits_left)
    line = save_with_ledger_line(table, buyer, after, purchase.ability, purchase.what)
    event = logged.Bought(who=after.id, advance=_advance(avatar, purchase), price=purchase.price)
    return Done(purchase_card(seen(after), purchase, line), [event], table.own_change_undoer)


def _advance(before: Avatar, purchase: Purchase) -> logged.EntryChange:
    """Describes a purchase for the log, as in: Weapons was `55`, and is now `56`."""
    bought = purchase.entry
    old_scores = before.abilities | before.base_ratings
    old_score = None if isinstance(bought, Power) else old_scores.get(bought.name)
    return logged.EntryChange(
        heading=bought.heading,
        name=bought.name,
        was=None if old_score is None else f"{old_score:g}",
        now=bought.value_text(unit=""),  # with no `%`
    )


@action("merits.spend")
def spend(table: Table, on: str, points: int, who: str | None) -> Done:
    """Spends Merits to raise the score named in `on` by `points`."""
    require_within("The number of points", points, 1, MAX_POINTS)
    buyer = acting_character(table, who, GAME)
    return _buy(table, buyer, rules.raise_score(_players_avatar(buyer), on, points))


@action("merits.learn_ability")
def learn_ability(table: Table, name: str, who: str | None) -> Done:
    buyer = acting_character(table, who, GAME)
    return _buy(table, buyer, rules.learn_ability(_players_avatar(buyer), name))


@action("merits.learn_power")
def learn_power(table: Table, name: str, grade: str, dice: str | None, who: str | None) -> Done:
    """Spends Merits on a new Power. It asks first if the buyer could not cast it."""
    buyer = acting_character(table, who, GAME)
    avatar = _players_avatar(buyer)
    purchase = rules.learn_power(avatar, name, read_grade(grade), dice)
    if PSYCHOGENICS not in avatar.abilities:
        buyer.merits.pay(purchase)  # saves nothing, but refuses one who cannot afford it
        question = (
            f"It is cast with {PSYCHOGENICS}, which {buyer.name} does not have. "
            f"It costs {purchase.price} Merits."
        )
        table.confirm(Doubt.OF_NO_USE, question, "Learn anyway")
    return _buy(table, buyer, purchase)


@action("merits.ledger", READING)
def ledger(table: Table, who: str | None) -> Card:
    """Shows the first page of the Merits that `who` has earned and spent."""
    return turn_page(table, named_or_own_character(table, who, GAME).id, page=1)


@action("merits.turn_page", READING)
def turn_page(table: Table, character: str, page: int) -> Card:
    """Shows a page of the Merits that the character has earned and spent."""
    shown = table.character(character)
    _players_avatar(shown)  # refuses an NPC
    lines = table.store.ledger.all(character=shown.id)
    if not table.controls(shown):  # others may not read a reason written in another room
        lines = [line.but(reason="") if line.aside else line for line in lines]
    return ledger_card(seen(shown), lines, page).in_place_of(table.caller.pressed_message_id)
