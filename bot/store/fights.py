"""Stores a fight as two rows, so that a turn journals only the small one."""

from collections.abc import Collection, Iterable, Iterator

from bot.records.fights import Turns
from bot.rules.battle.fight import Fight
from bot.store.repositories import Repository


class Fights:
    def __init__(self, rosters: Repository[Fight], turns: Repository[Turns]) -> None:
        self._rosters, self._turns = rosters, turns

    def get(self, channel: int) -> Fight | None:
        """Returns the channel's fight, joined from its two rows: its roster and its turns."""
        self._rosters.read_all()  # caches them all, as they are few and often asked for
        roster = self._rosters.get(channel)
        if not roster:
            return None
        turns = self._turns.get(channel)
        return turns.applied_to(roster) if turns else None

    def put(self, fight: Fight) -> None:
        """Saves the fight as two rows: its roster, and what changes with each turn.

        An action cannot be undone once a later action has written one of its rows. The turns row is
        written even if unchanged, so that a fight's actions must be undone newest first.
        """
        roster = fight.but(done=frozenset(), acted=frozenset(), announced="")  # `Turns` has these
        if roster != self._rosters.get(fight.channel):
            self._rosters.put(roster)
        self._turns.put(Turns.of(fight))

    def remove(self, fight: Fight) -> None:
        self._rosters.remove(fight)
        self._turns.remove(Turns.of(fight))

    def castings_ended(self) -> Iterable[str]:
        """Returns the ids of those who were casting when the transaction began, and are not now."""

        def casters(fight: Fight | None) -> set[str]:
            return {c.id for c in fight.combatants if c.casting} if fight else set()

        ended: list[str] = []
        for channel in self._rosters.written_keys():
            ended += casters(self._rosters.as_it_was(channel)) - casters(self._rosters.get(channel))
        return ended

    def announced_before_this_action(self, channel: int) -> str:
        """Returns whom or what the fight's tracker said it was waiting for, or "" if none had."""
        turns = self._turns.as_it_was(channel)
        return turns.announced if turns else ""

    def written(self) -> set[int]:
        """Returns the channels of the fights that this transaction started, changed or ended."""
        return set(map(int, self._turns.written_keys()))  # saving a fight always writes its turns

    def newcomers(self) -> Iterator[tuple[int, str]]:
        """Yields the channel and id of each who has come into a fight in this transaction."""
        for channel in self._rosters.written_keys():
            was, now = self._rosters.as_it_was(channel), self._rosters.get(channel)
            if not now:
                continue
            for combatant in now.combatants:
                if not (was and was.get(combatant.id)):
                    yield int(channel), combatant.id

    def containing(self, character: str) -> list[Fight]:
        """Returns the character's fights. Only data from format 3 or before has more than one."""
        fights = map(self.get, self.involving([character]))
        return [fight for fight in fights if fight and fight.get(character)]

    def involving(self, characters: Collection[str]) -> list[int]:
        """Returns the channels of the fights that any of them is in, or is a Power's target in."""
        if not characters:
            return []
        rosters = self._rosters.read_all()
        # A row's key is its channel. Searching its JSON as text spares parsing it.
        return [int(row.key) for row in rosters if any(who in row.data for who in characters)]
