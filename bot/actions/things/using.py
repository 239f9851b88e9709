"""`/use`: spending a thing such as a potion and landing its dice, or putting armor on or off."""

from collections.abc import Mapping, Sequence

from bot.actions.base.action import Done, action
from bot.actions.base.battles import battle_of, save_step
from bot.actions.base.finding import id_list, ids_by_name, playing_here
from bot.actions.base.groups import find_several
from bot.actions.base.presence import (
    ask_if_all_down,
    ask_if_down,
    leave_out_away_and_dead,
    require_game,
    require_living,
)
from bot.actions.base.table import Table
from bot.actions.fight.actors import who_acts
from bot.actions.fight.consent import harmed_at_once, with_waiting_hits
from bot.actions.fight.scenes import fight_to_act_in
from bot.cards.items import used_card, worn_card
from bot.records.characters import Character
from bot.records.log import Undoer
from bot.records.offers import Options, SameDice
from bot.rules.battle import marked_dice
from bot.rules.battle.events import Used, Worn
from bot.rules.refusal import Ask, Doubt, Refusal
from bot.rules.sheets.entries import Gear, by_name
from bot.rules.sheets.inventory import Inventory
from bot.rules.text.names import hint, matching, singular_and_plural, which_one_question
from bot.rules.text.wording import quote


@action("using.use")
def use(table: Table, item: str, on: str | None, who: str | None) -> Done:
    """Has `who` use the thing `item` on the targets `on`, or put it on or off if it is armor."""
    user, *others = who_acts(table, who, game=None)
    if others:
        raise Ask("Which of them uses it?", "who", ids_by_name([user, *others]))
    thing = thing_named(user, item)
    if thing.armor is not None:
        return _wear(table, user, thing, on)
    if not thing.does:
        question = f"{thing.name} has no dice marked `heals` or `harms`, so it would only be spent."
        table.confirm(Doubt.OF_NO_USE, question, "Use one up")
    if on is None and thing.does in ("harms", "harms pierces"):
        raise _on_whom(table, user, thing)
    targets = (
        leave_out_away_and_dead(table, find_several(table, on, "on", user.game)) if on else [user]
    )
    return use_on(table, user, thing, targets)


def _on_whom(table: Table, user: Character, thing: Gear) -> Ask:
    """Returns the question for a harmful thing that was given no target."""
    living = [c for c in playing_here(table, user.game) if not c.dead]
    opponents_first = sorted(living, key=lambda c: c.npc == user.npc)  # False sorts before True
    return Ask(f"On whom does {user.name} use {thing.name}?", "on", ids_by_name(opponents_first))


def thing_named(user: Character, typed: str) -> Gear:
    """Finds the supply or armor that `typed` names in the user's gear, or refuses."""
    usable = by_name(item for item in user.sheet.gear if _can_be_used(item))
    thing = Inventory(user.sheet.gear).named(typed) or _by_part_of_name(usable, typed)
    if thing is None:
        advice = hint(typed, [item.name for item in user.sheet.things_to_use])
        advice = advice or " Add one with `/item`, named as in `Potion 2d10 heals`."
        raise Refusal(f"{user.name} has no {quote(typed)}.{advice}")
    if not _can_be_used(thing):
        raise Refusal(f"{thing.name} is not used up. For a weapon, try `/attack`.")
    return thing


def _by_part_of_name(usable: Mapping[str, Gear], typed: str) -> Gear | None:
    """Finds a thing by part of its name, as `heal` finds Healing Potion. Asks if several fit.

    `usable` is keyed by folded name.
    """
    matches: list[Gear] = []
    for form in singular_and_plural(typed):
        matches += matching(form, usable)
    at_hand = [thing for thing in matches if thing.count]
    # Used-up matches are dropped only if what is left all heals. Otherwise, once the healing potion
    # is gone, `potion` would pick a poison potion without asking.
    if at_hand and all(thing.does == "heals" for thing in at_hand):
        matches = at_hand
    choices = list(dict.fromkeys(thing.name for thing in matches))
    if len(choices) > 1:
        raise which_one_question(typed, choices, "item")
    return matches[0] if matches else None


def _can_be_used(thing: Gear) -> bool:
    """Returns whether `/use` takes the thing: anything but a mere weapon."""
    can_be_worn = thing.armor is not None  # even if it is a weapon too, as a spiked shield is
    return can_be_worn or not thing.is_weapon


def _require_able(table: Table, user: Character, thing: Gear) -> None:
    """Refuses a dead user or a spent thing, and asks about a user who is down."""
    require_living([user])
    if not thing.count:
        raise Refusal(f"{user.name} has no {thing.name} left.")
    ask_if_down(table, user, "Use anyway")


def _wear(table: Table, wearer: Character, piece: Gear, on: str | None) -> Done:
    """Puts armor on or takes it off. `on` is any typed target, which must be the wearer."""
    if on is not None:
        target_ids = [target.id for target in find_several(table, on, option="on")]
        if target_ids != [wearer.id]:
            raise Refusal(
                f"Only its holder can wear {piece.name}. Hand it over first, with `/item`."
            )
    _require_able(table, wearer, piece)
    battle = battle_of(table, fight_to_act_in(table, wearer), [wearer])
    outcome = save_step(
        table, marked_dice.wear(battle, wearer.id, piece, table.roll, as_foe=wearer.is_foe)
    )
    worn = next(event for event in outcome.events if isinstance(event, Worn))
    card = worn_card(worn, outcome.characters).with_lines(*outcome.irregularity_lines)
    return Done(card, outcome.log_events, Undoer.GM if battle.fight else table.own_change_undoer)


def use_on(table: Table, user: Character, thing: Gear, targets: Sequence[Character]) -> Done:
    """Spends one of `thing` on the targets."""
    require_game(user.game, targets)
    require_living([user, *targets])
    _require_able(table, user, thing)
    if thing.does in ("harms", "harms pierces"):
        ask_if_all_down(table, targets, "Use anyway")

    battle = battle_of(table, fight_to_act_in(table, user), [user, *targets])
    ids = [target.id for target in targets]
    at_once = harmed_at_once(table, targets)  # harm to any other target waits for its Apply button
    step = marked_dice.use(battle, user.id, thing, ids, at_once, table.roll, as_foe=user.is_foe)
    outcome = save_step(table, step)

    used = next(event for event in outcome.events if isinstance(event, Used))
    card = used_card(used, outcome.characters).with_lines(*outcome.irregularity_lines)
    card, *more_cards = with_waiting_hits(
        table, card, outcome.unredacted_events, paid_with=thing.name
    )
    rolled_or_took_a_turn = thing.does is not None or battle.fight is not None
    undoer = Undoer.GM if rolled_or_took_a_turn else table.own_change_undoer
    options: Options = {"on": id_list(targets), "item": thing.name, "who": user.id}
    correction = SameDice(action=use.name, options=options)
    return Done(card, outcome.log_events, undoer, more_cards, same_dice=correction)
