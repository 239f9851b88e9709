"""Reading an encounter, such as `Brigand x3, Archer x2, Dire Wolf`, into entrants."""

import itertools
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple, Self, TypeAlias

from bot.actions.base.finding import find_among
from bot.actions.base.groups import find_several, split_names
from bot.actions.base.presence import is_fighting
from bot.actions.base.table import Table
from bot.cards.health import condition
from bot.records.characters import FAILED, FOES, NOBODY, NOT_A_COPY, PARTY, Character, Listing
from bot.records.redaction import seen
from bot.rules.battle.fight import MAX_COMBATANTS
from bot.rules.damage import Damage, read_damage
from bot.rules.dice.notation import with_even_odds
from bot.rules.refusal import Ask, Refusal, require_within
from bot.rules.sheets.unrolled import checked_range
from bot.rules.text.lists import (
    split_off_count,
    split_off_dice_count,
    split_off_spoken_count,
    whole_list_in_any_question,
)
from bot.rules.text.names import (
    MAX_NAME,
    fold,
    singular_and_plural,
    singulars,
    titled,
    without_article,
)

AS_THEY_ARE, AS_COPIES = "as they are", "as copies"
HowMany: TypeAlias = int | str | None  # of copies: a number, dice such as `1d4`, or None if untyped


class Entrant(NamedTuple):
    """One name on a list of who comes to a fight: a character itself, or copies of it."""

    character: Character
    number: int | None  # how many copies, or None for the character itself
    dice: str = ""  # if these are rolled for the count, `number` is the most that they give

    @classmethod
    def of(cls, original: Character, count: HowMany) -> Self:
        """Makes an entrant of `count` copies, or of the character itself if that is None."""
        if not isinstance(count, str):
            return cls(original, count)
        _, most_copies = checked_range(dice=count, least=1, most=MAX_COMBATANTS)
        return cls(original, number=most_copies, dice=count)

    @property
    def comes_in_person(self) -> bool:
        """Returns whether the character itself comes, and not copies of it."""
        return not self.number

    @property
    def is_a_foe_by_default(self) -> bool:
        """Returns whether it opposes the party unless a GM says otherwise.

        Copies do, and so does any other NPC but a companion.
        """
        return not self.comes_in_person or self.character.is_foe

    @property
    def dice_for_how_many(self) -> Damage:
        """Returns what to roll for the number of copies: its dice, or else its fixed number."""
        return read_damage(with_even_odds(self.dice) if self.dice else str(self.number))


class _TypedList:
    """A list such as `Aria, 3 goblins`, typed in the command's `option`."""

    def __init__(self, table: Table, typed: str, option: str, foes: Sequence[Entrant] = ()) -> None:
        self._table = table
        self._option = option
        self.parts = split_names(table, typed)
        self._listings = _listings_to_search(table)
        self._names = {listing.folded for listing in self._listings}
        # In `Bandit Leader, Bandit x3`, the second name cannot be short for the first.
        self._named_in_full = {foe.character.folded for foe in foes}
        for part in self.parts:
            name, _ = _split_count(part, self._names)
            self._named_in_full.add(fold(self._known_form(name)))

    def has_a_count(self, part: str) -> bool:
        _, count = _split_count(part, self._names)
        return count is not None

    def character_and_count(self, part: str) -> tuple[Character, HowMany]:
        """Reads one part: `3 goblins` gives (Goblin, 3). If the name is unclear, it asks."""
        typed_name, count = _split_count(part, self._names)
        name = self._known_form(typed_name)
        candidates = self._candidates(name, has_a_count=count is not None)
        names_if_new = _names_for_a_new_one(typed_name, count)  # offered if nobody has that name
        count_suffix = "" if count is None else f" x{count}"
        with whole_list_in_any_question(self.parts, part, after=count_suffix):
            return find_among(self._table, name, candidates, self._option, names_if_new), count

    def _known_form(self, name: str) -> str:
        """Returns `goblin` for `goblins`, if a character is called that, or else `name` itself."""
        return next((form for form in singular_and_plural(name) if form in self._names), name)

    def _candidates(self, name: str, *, has_a_count: bool) -> list[Listing]:
        """Returns those whom `name` means exactly, or could be short for.

        `gob` can be short for Goblin, but not for its copy Goblin 2. `gob x3` can only be an NPC.
        """
        candidates = []
        for listing in self._listings:
            is_exact = fold(name) == listing.folded or name == listing.id
            is_another_part = listing.folded in self._named_in_full
            is_ruled_out = listing.is_a_copy or is_another_part or (has_a_count and not listing.npc)
            if is_exact or not is_ruled_out:
                candidates.append(listing)
        return candidates


def read_encounter(table: Table, typed: str, number: int | None = None) -> list[Entrant]:
    """Reads a list such as `Goblin x3, Dire Wolf`.

    `number` is the `count` option, another way to say how many copies of a single foe.
    """
    foes = _TypedList(table, typed, option="foe")
    if number is None:
        return _grouped([foes.character_and_count(part) for part in foes.parts])
    if len(foes.parts) == 1:
        original, count_in_the_name = foes.character_and_count(foes.parts[0])
        if count_in_the_name is None:
            return _grouped([(original, number)])
    raise Refusal("`count` is for one foe. In a list, write `Goblin x3, Dire Wolf`.")


def _grouped(named: Sequence[tuple[Character, HowMany]]) -> list[Entrant]:
    """Makes entrants from (character, count) pairs. A count is a number, dice, or None if untyped.

    `Orc` gives the original Orc, `Orc, Orc` gives two copies, and `Orc x2, Orc x3` gives five.
    """
    mentions_with_no_count = Counter(original.id for original, count in named if count is None)
    entrants: list[Entrant] = []
    for original, count in named:
        if original.npc:
            comes_itself = count is None and mentions_with_no_count[original.id] == 1
        else:  # a player's character cannot be copied, so any other count is refused below
            comes_itself = count in (None, 1)

        if comes_itself:
            in_person = Entrant(original, number=None)
            if in_person not in entrants:
                entrants.append(in_person)
        elif isinstance(count, str):  # dice, such as `1d4`, are not added to other counts
            entrants.append(_copies_of(original, count))
        else:
            entrants = _with_more_copies(entrants, original, 1 if count is None else count)
    return entrants


def _with_more_copies(entrants: list[Entrant], original: Character, number: int) -> list[Entrant]:
    """Returns the entrants with `number` more copies of `original`, merged with any earlier ones.

    `Orc x2, Wolf` and 3 more Orcs make `Wolf, Orc x5`. `Orc x1d4` is never merged.
    """
    require_within("The count", number, 1, MAX_COMBATANTS)
    unmerged = []
    for entrant in entrants:
        if entrant.character == original and entrant.number and not entrant.dice:
            number += entrant.number
        else:
            unmerged.append(entrant)
    return [*unmerged, _copies_of(original, number)]


def read_party(
    table: Table, typed: str, foes: Sequence[Entrant]
) -> tuple[list[Character], list[Entrant]]:
    """Reads a list: `party, Guard x3` gives (the party's characters, [a group of 3 Guards])."""
    game = foes[0].character.game if foes else None
    friends = _TypedList(table, typed, "who", foes)
    members: dict[str, Character] = {}
    groups_of_copies = []
    for part in friends.parts:
        if friends.has_a_count(part):
            original, count = friends.character_and_count(part)
            groups_of_copies.append(_copies_of(original, count or 0))
        else:  # a name, or a word such as `party`
            with whole_list_in_any_question(friends.parts, part):
                members |= {c.id: c for c in find_several(table, part, game=game)}
    return list(members.values()), groups_of_copies


def _listings_to_search(table: Table) -> list[Listing]:
    """Returns every character but the copies in other channels' fights."""
    return [c for c in table.store.listings() if c.fight_channel in (NOT_A_COPY, table.scene)]


def _names_for_a_new_one(typed: str, count: HowMany) -> list[str]:
    """Returns names to offer for a new NPC, likeliest first: `3 orcs` gives Orc, then Orcs."""
    name = titled(without_article(typed).strip())
    reserved_words = ("", PARTY, FOES, FAILED, NOBODY)
    if fold(name) in reserved_words or len(name) > MAX_NAME:
        return []
    if count is None:
        return [name, *singulars(name)]
    return [name] if count == 1 else [*singulars(name), name]


def _split_count(part: str, names: Collection[str]) -> tuple[str, HowMany]:
    """Splits a name from its count, which is dice, a number, or None if there is none.

    `1d4 orcs` gives (`orcs`, `1d4`). `orcs x3` and `three orcs` give (`orcs`, 3). `names` are the
    known characters' names, folded.
    """
    name, dice = split_off_dice_count(part, names)
    if dice:
        return name, dice.lower()
    name, number = split_off_count(part, names)
    # If there is a character called Two Toes, `two toes` is that name and not a count of toes.
    starts_a_name = any(known.startswith(fold(part)) for known in names)
    if number is None and not starts_a_name:
        return split_off_spoken_count(part)
    return name, number


def _copies_of(original: Character, count: int | str) -> Entrant:
    """Returns a group of copies of `original`. `count` is a number, or dice such as `1d4`."""
    if not original.npc:
        raise Refusal(f"A count is for copies of an NPC, and {original.name} is a player's.")
    if original.is_a_copy:
        raise Refusal(
            f"{original.name} is a copy. For more, add `{original.original_name} x{count}`."
        )
    if isinstance(count, int):
        require_within("The count", count, 1, MAX_COMBATANTS)
    return Entrant.of(original, count)


def ask_about_unfit_npcs(
    table: Table, entrants: list[Entrant], bring_as: str | None
) -> list[Entrant]:
    """Returns the entrants, after asking about NPCs who are down or in another fight.

    `bring_as` is None until it has asked, and then `AS_COPIES` or `AS_THEY_ARE`.
    """
    unfit = [entrant for entrant in entrants if _why_unfit(table, entrant)]
    if unfit and not bring_as:
        reasons = {entrant.character.id: _why_unfit(table, entrant) for entrant in unfit}
        answers = {"A fresh copy": AS_COPIES, "As they are": AS_THEY_ARE}
        question = "Bring in a fresh copy, or bring them as they are?"
        first_reasons = list(reasons.values())[:8]
        raise Ask(" ".join([*first_reasons, question]), "bring_as", answers)
    if bring_as == AS_COPIES:  # one copy comes in the place of each unfit NPC
        return [Entrant(e.character, number=1) if e in unfit else e for e in entrants]
    return entrants


def _why_unfit(table: Table, entrant: Entrant) -> str:
    """Returns why an NPC is unfit to join this fight in person, or "" if nothing is wrong."""
    character = entrant.character
    if entrant.comes_in_person and character.npc and not is_fighting(table, character):
        if table.store.fights.containing(character.id):
            return f"{character.name} is in another fight."
        if character.sheet.down:
            return f"{character.name} is {condition(seen(character))}."
    return ""


def new_copies(table: Table, entrant: Entrant) -> list[Character]:
    """Returns the entrant's copies, such as Goblin 1 and Goblin 2, skipping names that are taken.

    They are not saved yet, and any dice on their sheets are not rolled.
    """
    original, caller = entrant.character, table.caller
    taken = {listing.folded for listing in _listings_to_search(table)}
    numbered = (f"{original.name} {n}" for n in itertools.count(1))
    free_names = (name for name in numbered if fold(name) not in taken)
    prototype = Character(
        id="",  # each copy gets its own id and name below
        name="",
        sheet=original.sheet_for_a_copy(),
        portrait=original.portrait,
        seat=caller.room,
        appeared=True,  # the players have met it
        asks_to_evade=original.asks_to_evade,
        fight_channel=caller.channel,
        copy_of=original.name,
    )
    return [
        prototype.but(id=table.new_id(), name=name)
        for name in itertools.islice(free_names, entrant.number)
    ]
