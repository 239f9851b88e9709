"""Characters, as a server keeps them."""

import re
from typing import NamedTuple, Self

from pydantic import ConfigDict, Field

from bot.rules.games import AnySheet
from bot.rules.lejendary.merits import Merits
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import Edit
from bot.rules.sheets.inventory import Inventory
from bot.rules.sheets.pool import Pool
from bot.rules.sheets.sheet import Sheet
from bot.rules.sheets.template import Template
from bot.rules.text.names import fold, tidy
from bot.rules.text.wording import quote
from bot.rules.value import Value

MAX_CHARACTERS = 2_000
MAX_PER_PLAYER = 100
MAX_NAMED = 100  # in one command, with `party` and `foes` counted out
MAX_LINK = 500
MAX_FORMER_NAMES = 20
NOT_A_COPY = 0  # a lasting character's `fight_channel`
ID = "[0-9a-f]{21}"  # the form of a character's id
PARTY = "party"
FOES = "foes"
FAILED = "failed"
NOBODY = "nobody"
LOCKED = "A GM has locked the sheet."


class Character(Value):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    id: str
    name: str
    owner: int | None = None  # None for an NPC
    sheet: AnySheet
    merits: Merits = Merits()
    portrait: str | None = None  # a link, which only Discord fetches
    seat: int | None = None  # its party's channel or, for an NPC, perhaps a private thread
    appeared: bool = False  # whether the players at this NPC's seat have met it
    companion: bool = False  # whether this NPC travels with the party at its seat
    played: int = 0  # of a player's characters at a seat, the highest is the active one
    locked: bool = False
    away: bool = False
    asks_to_evade: bool = False
    fight_channel: int = Field(default=NOT_A_COPY, alias="fight")  # where a copy fights
    copy_of: str = ""
    template: Template | None = None  # what an NPC's copies start with
    former_names: tuple[str, ...] = ()  # for matching it to an earlier export
    handed: dict[str, int] = {}  # what a copy has been given, which can be looted back

    @property
    def npc(self) -> bool:
        return self.owner is None

    @property
    def is_a_copy(self) -> bool:
        """Returns whether it is one of, say, `Goblin x3`. Only those have a `fight_channel`."""
        return bool(self.fight_channel)

    @property
    def folded(self) -> str:
        return fold(self.name)

    @property
    def is_foe(self) -> bool:
        """Returns whether it fights against the party, unless a GM says otherwise."""
        return self.npc and not self.companion

    @property
    def original_name(self) -> str:
        """Returns the name that an NPC shares with its copies."""
        return self.copy_of or self.name

    @property
    def can_act(self) -> bool:
        return self.sheet.can_act and not self.away

    def with_health(self, health: Pool | None) -> Self:
        return self.but(sheet=self.sheet.but(health=health))

    def renamed(self, name: str) -> Self:
        all_so_far = dict.fromkeys((*self.former_names, self.name))  # without repeats
        former_names = [old for old in all_so_far if old != name]
        return self.but(name=name, former_names=tuple(former_names[-MAX_FORMER_NAMES:]))

    def why_edit_needs_approval(self, edited: Sheet) -> str:
        """Returns why a player needs a GM to approve the sheet `edited`, or "" if they do not."""
        if self.locked:
            return LOCKED
        if self.sheet.dead and edited.health != self.sheet.health:
            return "The dead cannot be healed."
        # Once a character has been awarded Merits, higher scores must be bought with them.
        if self.merits.awarded and edited.has_higher_scores_than(self.sheet):
            return "It raises something that Merits buy."
        return ""

    def edited_to(self, sheet: AnySheet, typed: Edit) -> Self:
        """Returns the character with `sheet`, which the edit `typed` led to.

        An NPC's template, from which its copies are made, gets the edit too.
        """
        template = self.template.after_edit(self.sheet, sheet, typed) if self.template else None
        return self.but(sheet=sheet, template=template)

    def with_template_from_sheet(self) -> Self:
        """Resets an NPC's template from its sheet, after that is written or imported whole."""
        return self.but(template=Template.of(self.sheet) if self.npc else None)

    def sheet_for_a_copy(self) -> AnySheet:
        """Returns the sheet that a copy of this NPC starts with."""
        return (self.template or Template.of(self.sheet)).sheet_for_a_copy(self.sheet)

    @property
    def game(self) -> str:
        return self.sheet.game

    @property
    def inventory(self) -> Inventory:
        return self.sheet.inventory

    def with_inventory(self, inventory: Inventory) -> Self:
        """Returns the character with this inventory.

        An NPC's copy, such as one of `Goblin x3`, also counts in `handed` the things that it was
        given in play and still has, so that the party gets those back as loot.
        """
        changed = self.but(sheet=self.sheet.with_inventory(inventory))
        if not self.is_a_copy:
            return changed
        had = {thing.name: thing.count for thing in self.inventory.things}
        handed = {}
        for thing in inventory.things:
            gained = thing.count - had.get(thing.name, 0)
            handed[thing.name] = self.handed.get(thing.name, 0) + gained
        return changed.but(handed={name: count for name, count in handed.items() if count > 0})

    def as_an_npc_of_its_own(self) -> Self:
        """Turns a copy into an NPC, whose own copies will not start with what it was handed."""
        gifts = []
        for thing in self.inventory.things:
            if thing.name in self.handed:
                gifts.append(thing.with_count(min(self.handed[thing.name], thing.count)))
        own_things = self.inventory.minus(gifts).without_the_used_up()
        template = Template.of(self.sheet.with_inventory(own_things))
        return self.but(fight_channel=NOT_A_COPY, copy_of="", former_names=(), template=template)

    @property
    def is_a_named_copy(self) -> bool:
        """Returns whether this is a copy that a GM has renamed. Such a copy outlives its fight."""
        return self.is_a_copy and any(fold(n) != fold(self.name) for n in self.former_names)


class Listing(NamedTuple):
    """A character's indexed columns, for finding it without parsing its sheet."""

    id: str
    name: str
    folded: str
    owner: int | None
    game: str
    seat: int | None
    played: int
    fight_channel: int
    copy_of: str
    appeared: bool
    dead: bool
    companion: bool

    @property
    def npc(self) -> bool:
        return self.owner is None

    @property
    def is_a_copy(self) -> bool:
        """Returns whether it is one of, say, `Goblin x3`. Only those have a `fight_channel`."""
        return bool(self.fight_channel)


def character_name(typed: str) -> str:
    name = tidy(typed)
    if fold(name) in (PARTY, NOBODY):
        raise Refusal(f"{quote(name)} has a meaning of its own in commands. Choose another name.")
    return name


def portrait_link(typed: str) -> str | None:
    """Returns the checked link, or None for `none`, which removes the portrait."""
    link = typed.strip().strip("<>")
    if fold(link) in ("none", "-"):
        return None
    if re.match(r"https://(?:cdn|media)\.discordapp\.(?:com|net)/attachments/", link):
        link = link.partition("?")[0]  # the query expires, and Discord renews a link without one
    # Labels with dots between them, and perhaps a port, as in `img.example.com:8080`.
    host = r"(?:[a-z0-9](?:[a-z0-9-]*[a-z0-9])?\.)+[a-z]{2,}(?::[0-9]{1,4})?"
    web_address = rf'https?://{host}/[^\s<>"\\]*'
    if len(link) > MAX_LINK or not re.fullmatch(web_address, link, re.IGNORECASE):
        raise Refusal(
            f"A portrait is a link of up to {MAX_LINK} characters to a picture, such as "
            "`https://example.com/aria.png`, or `none`."
        )
    return link
