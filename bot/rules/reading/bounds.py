"""The limits on typed entries, for entries that were not typed."""

from bot.rules.damage import read_damage
from bot.rules.entries import Ability, Detail, Entry, Gear, Rating
from bot.rules.names import tidy
from bot.rules.reading.shapes import Shape
from bot.rules.reading.stat_block import Kind
from bot.rules.sheet import Sheet


def within_bounds(entry: Entry, sheet: Sheet) -> Entry:
    """Its numbers go through the game's reader, and its name is left as it is."""
    shape = Shape(sheet.written(entry), tidy(entry.name))
    if isinstance(entry, Rating | Ability):
        kind = Kind.RATING if isinstance(entry, Rating) else Kind.ABILITY
        sheet.reader.entry(shape._replace(number=entry.said("").rstrip("%")), kind)
    if isinstance(entry, Gear):
        armor, hit, quantity = (
            "" if number is None else str(number)
            for number in (entry.armor, entry.hit, entry.quantity)
        )
        sheet.reader.entry(
            shape._replace(number=armor, hit=hit, quantity=quantity, uses=entry.uses or ""),
            Kind.ARMOR,
        )
    if isinstance(entry, Detail):
        tidy(entry.text)
    if dice := getattr(entry, "dice", None):
        read_damage(dice)
    return entry.model_copy(update={"name": shape.name})
