"""What there is to loot."""

from typing import NamedTuple

from bot.records.characters import Character
from bot.rules.sheets.entries import Gear
from bot.rules.text.vocabulary import is_a_body_part


class LootItem(NamedTuple):
    """An item to loot, and the fallen NPC who still holds it, if any."""

    item: Gear
    holder: Character | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.holder.id if self.holder else "", self.item.name

    @property
    def is_body_part(self) -> bool:
        """Guesses whether this is a claw or the like, only to decide if it starts out ticked."""
        return self.item.is_weapon and is_a_body_part(self.item.name)


def left_by(npc: Character) -> list[Gear]:
    """Returns all that a fallen NPC carried, or what a standing copy was handed and still has.

    The NPC's own weapons lose their `hit`, which was its skill and not the weapon's.
    """
    written = {item.name for item in npc.fresh_sheet().gear if not npc.handed.get(item.name)}
    gear = [item.but(hit=None) if item.name in written else item for item in npc.sheet.gear]
    if npc.sheet.down:
        return [item for item in gear if item.count]
    counts = ((item, min(item.count, npc.handed.get(item.name, 0))) for item in gear)
    return [item.but(quantity=count) for item, count in counts if count]
