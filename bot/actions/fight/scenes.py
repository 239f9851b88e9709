"""One fight at a time: whoever comes into a fight leaves the one that they were in."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from bot.actions.base.action import Done
from bot.actions.base.battles import battle_of, save_step
from bot.actions.base.presence import fights_elsewhere
from bot.actions.base.table import Table
from bot.cards.card import Card
from bot.cards.text import escaped, lines
from bot.records import logged
from bot.records.characters import Character
from bot.rules.battle import clock
from bot.rules.battle.fight import Fight
from bot.rules.refusal import Doubt, Refusal
from bot.rules.text.wording import listed


def ask_before_moving(table: Table, joining: Iterable[Character]) -> None:
    """Asks the caller to confirm, if any who are `joining` this fight must leave another."""
    names = [character.name for character in joining if fights_elsewhere(table, character)]
    if names:
        are = "is" if len(names) == 1 else "are"
        question = f"{listed(names, most=4)} {are} in another fight."
        table.confirm(Doubt.IN_ANOTHER_FIGHT, question, "Move to this fight")


def fight_to_act_in(table: Table, *actors: Character) -> Fight | None:
    """Returns this scene's fight, or None if there is none of the actors' game.

    Actors join the fight that they act in, so this asks first if any must leave another fight.
    """
    if table.fight is None or table.fight.game != actors[0].game:
        return None
    ask_before_moving(table, actors)
    return table.fight


def leave_other_fights(table: Table, done: Done) -> Done:
    """Takes an action's newcomers out of the fights that they were in, and says so there."""
    leaving_by_channel: dict[int, list[str]] = {}
    for who, fight in _in_two_fights(table):
        leaving_by_channel.setdefault(fight.channel, []).append(who)

    log_events = list(done.log_events)
    elsewhere = list(done.elsewhere)  # (channel, card) for each card to post in another channel
    for channel, ids in leaving_by_channel.items():
        battle = battle_of(table, table.store.fights.get(channel))
        outcome = save_step(table, clock.leave(battle, ids, table.roll, fight_ends=False))
        assert outcome.fight
        events = [*(logged.Left(who=who) for who in ids), *outcome.log_events]
        # They belong in the log of that fight's own room.
        log_events += [event.but(room=outcome.fight.room) for event in events]
        sentence = f"Gone to another fight: {listed([table.character(who).name for who in ids])}."
        news = outcome.news[:5]
        elsewhere.append((channel, Card("", lines(escaped(sentence), *news))))
    return replace(done, log_events=log_events, elsewhere=elsewhere)


def require_one_fight_each(table: Table) -> None:
    """Refuses an undo that returns a character to one fight while they are in another."""
    clash = next(_in_two_fights(table), None)
    if clash:
        who, _ = clash
        raise Refusal(
            f"{table.store.name_and_owner(who).name} is in another fight now. "
            "Take them out of it first, with `/fight remove` there."
        )


def _in_two_fights(table: Table) -> Iterator[tuple[str, Fight]]:
    """Yields (id, other fight) for characters who just joined a fight and are in another too."""
    fights = table.store.fights
    for channel, who in fights.newcomers():
        for fight in fights.containing(who):
            if fight.channel != channel:
                yield who, fight
