"""`/call`: the GM asks for a check, and each roll fills in the same card."""

from collections.abc import Sequence

from bot.actions.base.action import Answer, Done, action
from bot.actions.base.calls import card_of_call
from bot.actions.base.finding import by_presence, is_unmet, require_living, several
from bot.actions.base.table import Table
from bot.actions.dice import secrets
from bot.actions.dice.same_dice import GrantedDice
from bot.cards.card import Card
from bot.cards.checks import call_result
from bot.cards.text import receipt
from bot.records import logged
from bot.records.battle_log import checked
from bot.records.characters import PARTY, Character
from bot.records.log import Undoer
from bot.records.offers import Call, Offer
from bot.rules.dice.notation import Roll
from bot.rules.outcomes import Check, Modifier, Score
from bot.rules.refusal import Ask, Refusal
from bot.rules.text.names import fold
from bot.rules.text.wording import listed

OPEN_FOR = 7 * 86_400  # seconds in which a typed check answers a call


@action("calls.call")
def call(
    table: Table,
    score: str,
    mod: str | None,
    who: str | None,
    show: str = secrets.EVERYONE,
    instead: str | None = None,
) -> Card | Done:
    """Calls for a check. In a secret one, those who lack the score roll `instead`."""
    table.require_gm("call for a roll")
    characters, away = by_presence(several(table, who or PARTY))
    terms = terms_of(table, characters, away, score, mod)
    if show == secrets.EVERYONE:
        return post(table, terms, characters)
    return _in_secret(table, terms.but(show=show, room=table.caller.room), characters, instead)


def terms_of(
    table: Table,
    characters: Sequence[Character],
    away: Sequence[Character],
    score: str,
    mod: str | None,
) -> Call:
    require_living(characters)
    refusals = []
    for character in characters:
        try:
            against, modifier = _against(character, score, mod)
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        # The first sheet that has the score fixes its name, so that everyone rolls the same one.
        return Call(
            score=against.name or score.strip(),
            mod=modifier.name or (f"{modifier.amount:+}" if modifier.amount else None),
            fatigue=False,
            results=dict.fromkeys(character.id for character in characters),
            away=tuple(character.id for character in away if not is_unmet(table, character)),
        )
    raise refusals[0]


def post(table: Table, terms: Call, characters: Sequence[Character]) -> Done:
    offer = table.save_offer(terms.but(room=table.caller.room))
    card = card_of_call(table, terms, offer).pinging(c.owner for c in characters)
    return Done(card, [logged.CheckCalled(who=c.id, score=terms.score) for c in characters])


def _in_secret(
    table: Table, terms: Call, characters: Sequence[Character], instead: str | None
) -> Card | Done:
    """Rolls for everyone at once, since asking the players to roll would reveal the check."""
    lacking = {c.id: no for c in characters if (no := _lack_of(c, terms.score))}
    if lacking and instead is None:
        without = [character for character in characters if character.id in lacking]
        ask = _ask_instead(without, lacking[without[0].id], terms.score)
        raise Ask(str(ask), "instead", {"Leave them out": ""} | ask.answers)
    rolls = []
    for character in characters:
        score = instead or "" if character.id in lacking else terms.score
        if score and not _lack_of(character, score):
            rolls.append((character, _roll(table, character, score, terms.mod, table.roll)))
    terms = _with_rolls(terms.but(results=dict.fromkeys(terms.results, "not on the sheet")), rolls)
    offer = table.save_offer(terms)
    return secrets.hide(table, card_of_call(table, terms, ""), terms.show, call=offer)


def _lack_of(character: Character, score: str) -> Refusal | None:
    try:
        character.sheet.score(score)
    except Refusal as lacking:
        return lacking
    return None


def _with_rolls(terms: Call, rolls: Sequence[tuple[Character, Check]]) -> Call:
    results = {
        c.id: call_result(secrets.check_as_shown(rolled, c, terms.show), fatigue=terms.fatigue)
        for c, rolled in rolls
    }
    failed = (character.id for character, rolled in rolls if not rolled.success)
    return terms.but(results=terms.results | results, failed=(*terms.failed, *failed))


def _against(character: Character, score: str, mod: str | None) -> tuple[Score, Modifier]:
    against = character.sheet.score(score)
    return against, character.sheet.read_modifier(mod, against)


def _roll(table: Table, character: Character, score: str, mod: str | None, roll: Roll) -> Check:
    return character.sheet.check(*_against(character, score, mod), roll, table.switches)


def waiting_for(table: Table, character: Character, score: Score) -> tuple[Offer, Call] | None:
    """Returns the latest call in this channel that still waits for this roll."""
    for offer in reversed(table.store.open_offers(table.caller.channel, "call")):
        terms = offer.terms
        if table.timestamp - offer.at.timestamp() > OPEN_FOR or not isinstance(terms, Call):
            break
        unrolled = terms.results.get(character.id, "") is None
        if unrolled and fold(terms.score).rstrip("%") == fold(score.name or str(score.value)):
            return offer, terms
    return None


def answered(
    table: Table, offer: Offer, terms: Call, rolls: Sequence[tuple[Character, Check]]
) -> Card:
    terms = _with_rolls(terms, rolls)
    table.store.offers.put(offer.but(terms=terms))
    return card_of_call(table, terms, offer.id)


@action("calls.press")
def press(table: Table, offer: str, whose: str) -> Answer:
    return roll_for(table, offer=offer, rest=whose == "rest", message=table.caller.message)


@action("calls.roll_for")
def roll_for(
    table: Table, offer: str, rest: bool, message: int | None, score: str | None = None
) -> Done:
    """Rolls for a call. The first character without the called score rolls `score` instead."""
    made, terms = table.read_offer(offer, Call)
    waiting = [c for c in table.store.characters.those(terms.results) if not terms.results[c.id]]
    rolls, unrolled, dice = [], [], GrantedDice(table, attack=False)
    for character in _rolled_by_caller(table, [c for c in waiting if not c.sheet.dead], rest):
        roll = dice.roll_for(character.id)
        try:
            rolls.append((character, _roll(table, character, terms.score, terms.mod, roll)))
        except Refusal as lacking:
            if score is None:
                unrolled.append((character, lacking))
                continue
            rolls.append((character, _roll(table, character, score, terms.mod, roll)))
            score = None
    if not rolls:
        raise _ask_instead([unrolled[0][0]], unrolled[0][1], terms.score)
    card = answered(table, made, terms, rolls).in_place_of(message)
    notices = [
        receipt(
            f"{character.name} has no {terms.score}. Press again to choose a score.", private=True
        )
        for character, _ in unrolled[:1]
    ]
    if message != table.caller.message:
        card, notices = (
            receipt("Rolled. The result is on the GM's card.", private=True),
            [*notices, card],
        )
    events = [checked(character.id, rolled) for character, rolled in rolls]
    return dice.used_up(Done(card, events, Undoer.NOBODY, notices))


def _rolled_by_caller(table: Table, waiting: list[Character], rest: bool) -> list[Character]:
    if rest:
        table.require_gm("roll for the rest")
    else:
        waiting = [c for c in waiting if c.owner == table.caller.user or (c.npc and table.is_gm)]
    if not waiting:
        raise Refusal("You have nothing left to roll on this card.")
    return waiting


def _ask_instead(without: Sequence[Character], lacking: Refusal, score: str) -> Ask:
    choices = list(lacking.answers) if isinstance(lacking, Ask) else without[0].sheet.score_names()
    names, have = listed([c.name for c in without], most=4), "have" if without[1:] else "has"
    return Ask(f"{names} {have} no {score}. Which score does the GM allow?", "score", choices)
