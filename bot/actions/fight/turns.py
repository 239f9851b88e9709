"""Ending turns, by command or with the tracker's buttons."""

from collections.abc import Sequence
from typing import NoReturn

from bot.actions.base.action import READING, Answer, Done, action
from bot.actions.base.battles import battle_of, callers_combatants_up, save_step
from bot.actions.base.table import Table
from bot.actions.fight import casting_cards, fights, joining
from bot.actions.fight.actors import who_acts
from bot.actions.fight.tracker import full_view, oldest_dice_buttons, unanswered
from bot.cards.card import Card
from bot.cards.fights import gm_view_card, unanswered_lines
from bot.cards.text import as_many_as_fit, escaped, lines
from bot.records import logged
from bot.records.characters import Character
from bot.records.logged import LogEvent
from bot.rules.battle import clock
from bot.rules.battle.fight import Combatant, Fight
from bot.rules.games import GAMES
from bot.rules.refusal import Ask, Doubt, Refusal
from bot.rules.text.wording import listed


def _names(table: Table, ids: list[str]) -> str:
    return listed([table.character(who).name for who in ids], most=4)


@action("turns.next_turn")
def next_turn(table: Table) -> Done:
    """Handles a GM's Next, which ends the current turn and reports what follows from that."""
    table.require_gm("move a fight on")
    fight = joining.fight_under_way(table)
    battle = battle_of(table, fight)
    outcome = save_step(table, clock.next_turn(battle, table.roll))
    sentence, log_events = _what_next_did(table, fight, battle.up)
    news = as_many_as_fit(outcome.news, 2_500)
    waiting = unanswered(table, fight)
    text = lines(escaped(sentence), news, unanswered_lines(waiting, outcome.characters))
    notices = list(casting_cards.cards_for(table, outcome))
    return Done(
        Card("", text, buttons=oldest_dice_buttons(table, waiting)),
        [*log_events, *outcome.log_events],
        notices=notices,
    )


def _what_next_did(
    table: Table, fight: Fight, up: Sequence[Combatant]
) -> tuple[str, list[LogEvent]]:
    """Returns the sentence and log events for a Next. `fight` and `up` are as they were before."""
    casters = [combatant.id for combatant in up if combatant.casting]
    if casters:
        sentence = f"The casting goes on for {_names(table, casters)}."
        return sentence, [logged.CarriedOn(who=who) for who in casters]
    if up and not fight.any_order:
        sentence = f"The turn is over for {_names(table, [combatant.id for combatant in up])}."
        return sentence, [logged.TurnEnded(who=combatant.id) for combatant in up]
    time = GAMES[fight.game].time(fight.tick)
    return f"{time} is over.", [logged.TimePassed(time=time)]


@action("turns.pass_turn")
def pass_turn(table: Table, who: str | None) -> Done:
    """Passes for the named characters, or else for all of the caller's whose turn it is."""
    fight = joining.fight_under_way(table)
    if who:
        passing = who_acts(table, who, fight.game)
        for character in passing:
            require_action_left(fight, character)
    else:
        passing = [table.character(c.id) for c in callers_combatants_up(table, fight)]
        if not passing:
            _ask_to_skip_coming_turn(table, fight)  # always raises: a question or a refusal
    ids = [character.id for character in passing]
    outcome = save_step(table, clock.pass_turn(battle_of(table, fight), ids, table.roll))
    sentence = escaped(f"{_names(table, ids)} {'passes' if len(ids) == 1 else 'pass'}.")
    card = Card("", lines(sentence, *outcome.irregularity_lines))
    return Done(card, [logged.Passed(who=who) for who in ids])


def _ask_to_skip_coming_turn(table: Table, fight: Fight) -> NoReturn:
    """Answers a Pass out of turn: asks whether to skip the caller's next turn, or refuses."""
    if table.is_gm:
        raise Refusal("It is not your characters' turn. Press Next to end the current one.")
    [character] = who_acts(table, who=None, game=fight.game)
    require_action_left(fight, character)
    name = character.name
    if character.sheet.down:
        raise Refusal(f"{name} is down, and has no turn to pass.")
    question = f"It is not {name}'s turn. Skip {name}'s coming turn?"
    raise Ask(question, "who", {f"{name} passes": character.id})


def require_action_left(fight: Fight, character: Character) -> None:
    if fight.get(character.id) is None:
        raise Refusal(f"{character.name} is not in this fight. Use Join, or just `/attack`.")
    if character.id in fight.acted:
        raise Refusal(f"{character.name} has already acted this {GAMES[fight.game].tick}.")


def fight_of_the_button(table: Table, fight_or_turn: str) -> Fight:
    """Returns the fight here, or refuses a button from another fight.

    `fight_or_turn` is the button's fight id, or its turn id, which is `<fight id>.<tick>.<side>`.
    """
    fight = table.fight
    fight_id = fight_or_turn.split(".")[0]
    if fight is None or fight.id != fight_id:
        raise Refusal("That button is from a fight that is over. Nothing changed.")
    return fight


def require_same_turn(table: Table, turn: str) -> None:
    """Refuses a button whose `turn` id is no longer the current one."""
    fight = fight_of_the_button(table, turn)
    current_turn = fight.turn_id(battle_of(table, fight).up)
    if turn != current_turn:
        time = GAMES[fight.game].time(fight.tick)
        raise Refusal(
            f"That button is from a turn that is over; it is now {time}. "
            "Nothing changed. `/fight show` brings up the tracker."
        )


@action("turns.pass_pressed")
def pass_pressed(table: Table, turn: str) -> Answer:
    require_same_turn(table, turn)
    return pass_turn(table, who=None)


@action("turns.next_pressed")
def next_pressed(table: Table, turn: str) -> Answer:
    table.require_gm("move a fight on")
    require_same_turn(table, turn)
    return next_turn(table)


@action("turns.join_pressed")
def join_pressed(table: Table, fight: str) -> Answer:
    """Handles **Join** on the tracker of the fight whose id is `fight`."""
    fight_of_the_button(table, fight)  # refuses if that fight is over
    return joining.join(table, who=None)


@action("turns.end_pressed")
def end_pressed(table: Table, fight: str) -> Answer:
    """Ends the fight whose id is `fight`. It asks first if foes stand or dice wait."""
    table.require_gm("end a fight")
    ending = fight_of_the_button(table, fight)
    doubts = [f"{d.power}'s dice are waiting." for d in unanswered(table, ending).dice.values()][:3]
    foes = battle_of(table, ending).standing(foes=True)
    if foes:
        doubts.append(f"{_names(table, foes)} {'is' if len(foes) == 1 else 'are'} still standing.")
    if doubts:
        table.confirm(Doubt.FIGHT_IS_UNFINISHED, " ".join(doubts), "End anyway")
    return fights.end(table)


@action("turns.gm_view", READING)
def gm_view(table: Table, fight: str) -> Card:
    table.require_gm("see the foes' numbers")
    return gm_view_card(full_view(table, fight_of_the_button(table, fight)))
