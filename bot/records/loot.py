"""What there is to loot."""

from typing import NamedTuple

from bot.records.characters import Character
from bot.rules.sheets.entries import Gear
from bot.rules.text.vocabulary import is_a_body_part


class LootItem(NamedTuple):
    """A thing on offer, and the fallen NPC who still holds it, if any."""

    item: Gear
    holder: Character | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.holder.id if self.holder else "", self.item.name

    @property
    def is_body_part(self) -> bool:
        """A guess, which decides only whether it starts out ticked."""
        return bool(self.item.dice) and is_a_body_part(self.item.name)


def left_by(npc: Character) -> list[Gear]:
    """All that one who has fallen carried, or what a standing copy was handed and still has.

    A `hit` that was written on its own weapon was its skill, which does not go with the weapon.
    """
    written = {item.name for item in npc.fresh_sheet().gear if not npc.handed.get(item.name)}
    gear = [item.but(hit=None) if item.name in written else item for item in npc.sheet.gear]
    if npc.sheet.down:
        return [item for item in gear if item.count]
    counts = ((item, min(item.count, npc.handed.get(item.name, 0))) for item in gear)
    return [item.but(quantity=count) for item, count in counts if count]
