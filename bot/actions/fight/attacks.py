"""`/attack`, and the Evade and Take it buttons on a pending hit."""

from collections.abc import Iterator, Sequence

from bot.actions.base.action import Done, action
from bot.actions.base.battles import SavedStep, battle_of, fight_of, save_step
from bot.actions.base.finding import by_id, present, require_game, require_living, several
from bot.actions.base.table import Table
from bot.actions.dice.same_dice import GrantedDice
from bot.actions.fight.actors import who_acts
from bot.actions.fight.consent import needs_apply
from bot.cards.attacks import attack_card, landings_card, waiting_card
from bot.cards.card import Card
from bot.records import logged
from bot.records.characters import NOBODY, Character
from bot.records.logged import LogEvent
from bot.records.offers import PendingHarm, PendingHits, Strike
from bot.rules.battle import attacks
from bot.rules.battle.events import Consent, Struck, Unarmed
from bot.rules.battle.fight import Fight
from bot.rules.outcomes import Modifier, read_modifier
from bot.rules.refusal import Ask, Refusal, at_most
from bot.rules.sheets.entries import Gear
from bot.rules.text.names import fold
from bot.rules.text.wording import listed

MAX_SAY = 300
MAX_ATTACKS = 120  # in one command


def targets_named(table: Table, typed: str | None, game: str | None = None) -> list[Character]:
    if typed is None or fold(typed) == NOBODY:
        return []
    return present(table, several(table, typed, "target", game))


@action("attacks.attack")
def attack(
    table: Table,
    target: str,
    weapon: str | None = None,
    mod: str | None = None,
    who: str | None = None,
    say: str | None = None,
    anyway: str | None = None,
) -> Done:
    at_most("What you say", say or "", MAX_SAY)
    targets = targets_named(table, target)
    attackers = who_acts(table, who, targets[0].sheet.game if targets else None)
    if targets and all(target.sheet.down for target in targets) and not anyway:
        names = listed([target.name for target in targets], most=4)
        state = "dead" if all(target.sheet.dead for target in targets) else "down"
        question = f"{names} {'is' if len(targets) == 1 else 'are'} already {state}."
        raise Ask(question, "anyway", ["Attack anyway"])
    return strike(table, attackers, targets, weapon, read_modifier(mod), say)


def strike(
    table: Table,
    attackers: Sequence[Character],
    targets: Sequence[Character],
    weapon: str | None,
    modifier: Modifier,
    say: str | None = None,
) -> Done:
    require_game(attackers[0].sheet.game, [*attackers, *targets])
    require_living(attackers)
    weapons = {attacker.id: attacker.sheet.arms(weapon) for attacker in attackers}
    others = [target for target in targets if target.id not in weapons]
    if targets and not others:
        raise Refusal("Nobody attacks themselves on purpose. Choose another target, or use `/hp`.")
    _require_fitting(weapons, others)
    dice = GrantedDice(table, attack=True)
    orders = attacks.Orders(
        weapons,
        [target.id for target in others],
        modifier,
        {target.id: list(_consent(table, target)) for target in others},
        as_foes=attackers[0].npc,
        rolls=dice.rolls,
    )
    battle = battle_of(table, fight_of(table, attackers[0]), [*attackers, *others])
    outcome = save_step(table, attacks.strike(battle, orders, table.roll))
    if not any(isinstance(event, Struck) for event in outcome.events):
        raise _unarmed(
            table, outcome.fight, next(e for e in outcome.events if isinstance(e, Unarmed))
        )
    card = attack_card(outcome.events, outcome.characters, battle.fight, say)
    waiting = list(_waiting(table, outcome))
    if len(waiting) == 1:
        card = card.joined_with(waiting.pop())
    return dice.used_up(Done(card, outcome.log_events, notices=waiting))


def _require_fitting(weapons: dict[str, list[Gear]], targets: Sequence[Character]) -> None:
    count = sum(map(len, weapons.values()))
    if count > MAX_ATTACKS:
        raise Refusal(f"One command makes at most {MAX_ATTACKS} attacks, and that is {count}.")
    if count == 1 and len(targets) > 1:
        standing = [target for target in targets if not target.sheet.down]
        if len(standing) != 1:
            answers = by_id(standing or targets)
            names = listed(list(answers), "or")
            raise Ask(f"One attack has one target: {names}. Which?", "target", answers)


def _consent(table: Table, target: Character) -> Iterator[Consent]:
    if target.asks_to_evade:
        yield Consent.EVADE
    if needs_apply(table, target):
        yield Consent.APPLY


def _unarmed(table: Table, fight: Fight | None, unarmed: Unarmed) -> Refusal:
    attacker = table.character(unarmed.who)
    sheet, combatant = attacker.sheet, fight.get(attacker.id) if fight else None
    if unarmed.lost_until:
        gone = f"{attacker.name}'s {unarmed.weapon} is lost until round {unarmed.lost_until}."
    else:
        empty = sheet.item(unarmed.weapon) or Gear(name="")
        few = "too few" if sheet.inventory.count_of(empty.uses or "") else "no"
        gone = f"{attacker.name} has {few} {empty.uses} left."
    if usable := [weapon.name for weapon in attacks.usable_weapons(sheet, combatant)]:
        return Ask(f"{gone} Use another weapon?", "weapon", usable)
    return Refusal(f"{gone} Meanwhile, give other dice (`with:1d2`) or pass.")


def _waiting(table: Table, outcome: SavedStep) -> Iterator[Card]:
    """Yields a card for each target and kind of consent (Evade or Apply) that hits wait for."""
    strikes: dict[tuple[str, Consent], list[Struck]] = {}
    for event in outcome.events:
        if isinstance(event, Struck) and event.target and event.waits:
            strikes.setdefault((event.target, event.waits), []).append(event)
    for (who, consent), those in strikes.items():
        sources = tuple(
            Strike(attacker=s.who, weapon=s.attack.weapon, damage=s.taken) for s in those
        )
        if consent is Consent.EVADE:
            hits = tuple(filter(None, (struck.attack.hit for struck in those)))
            buttons = table.offer_buttons(PendingHits(target=who, hits=hits, strikes=sources))
        else:
            harm = PendingHarm(target=who, amount=sum(s.taken for s in those), strikes=sources)
            buttons = table.offer_buttons(harm)
        target = outcome.characters[who]
        pinged = [target.owner] if target.owner else table.gm_to_ping()
        yield waiting_card(target, consent, buttons).pinging(pinged)


@action("attacks.answer_hits")
def answer_hits(table: Table, offer: str, choice: str) -> Done:
    pending = table.claim(offer, PendingHits)
    target = table.character(pending.target)
    table.require_control(target)
    hits = [(target.id, hit.but(evadable=choice == "evade")) for hit in pending.hits]
    outcome = save_step(table, attacks.land(battle_of(table, None, [target]), hits, table.roll))
    title = f"{target.name} {'tries to evade' if choice == 'evade' else 'takes it'}"
    card = landings_card(title, outcome.events, outcome.characters)
    return Done(card, list(_with_attackers(outcome.log_events, pending.strikes)))


def _with_attackers(events: Sequence[LogEvent], strikes: Sequence[Strike]) -> Iterator[LogEvent]:
    """Adds the attacker and weapon to each harm event. The events are in the order of `strikes`."""
    sources = iter(strikes)
    for event in events:
        source = isinstance(event, logged.Harmed | logged.Evaded) and next(sources, None)
        if source and isinstance(event, logged.Harmed):
            event = event.but(attacker=source.attacker, weapon=source.weapon)
        yield event
