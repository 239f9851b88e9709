"""The values of stat-block entries that both games have, and how edits merge."""

import re
from collections.abc import Iterable, Sequence

from bot.rules.damage import read_damage
from bot.rules.names import fold, hint, matching
from bot.rules.outcomes import MAX_SCORE
from bot.rules.pool import MAX_POOL, Pool
from bot.rules.refusal import Refusal, quote
from bot.rules.stat_block import ARMS, NUMBER, Entry, Heading, Key
from bot.rules.value import Value


class Gear(Value):
    """A weapon if it has dice, a piece of armor if it has that, and otherwise just carried."""

    name: str
    dice: str | None = None
    hit: int | None = None
    armor: int | None = None

    def entry(self, unit: str) -> Entry:
        value = "" if self.armor is None else f"{self.armor}{unit}"
        if self.dice:
            value = self.dice if self.hit is None else f"{self.dice} hit {self.hit}{unit}"
        return Entry(Heading.GEAR, self.name, value)


_ARMOR_WORDS = re.compile(
    r"\b(?:\w*armou?r|(?:chain|plate|ring|scale)?mail|shield|buckler|helm|helmet|\w*plate|leather|"
    r"hide|chain|scale|padded|padding|studded|splint|banded|cuirass|hauberk|gambeson|brigandine|"
    r"jerkin|greave|bracer|gauntlet|boot|glove|coif|vest|jacket|coat|cloak|robe|suit|kevlar)s?\b"
)


def sounds_like_armor(name: str) -> bool:
    return bool(_ARMOR_WORDS.search(fold(name)))


def gear_entry(name: str, value: str, *, unmistakable: bool = False) -> Entry:
    """A number on gear is armor, which `gold 50` must not become by accident."""
    if re.fullmatch(NUMBER, value) and not (unmistakable or sounds_like_armor(name)):
        raise Refusal(
            f"{quote(f'{name} {value}')} is under gear, where a number means armor. Write "
            f"{quote(f'{name} x{value}')} for supplies, {quote(f'{name} armor {value}')} for "
            "armor, or move it to another heading."
        )
    return Entry(Heading.GEAR, name, value)


def gear(entry: Entry, most_armor: int) -> Gear:
    if not entry.value:
        return Gear(name=entry.name)
    if arms := re.fullmatch(ARMS, entry.value, re.IGNORECASE):
        hit = whole(entry._replace(value=arms["hit"])) if arms["hit"] else None
        try:
            return Gear(name=entry.name, dice=str(read_damage(arms["dice"])), hit=hit)
        except Refusal as refusal:
            raise mistake(entry, str(refusal)) from None
    return Gear(name=entry.name, armor=whole(entry, most=most_armor))


def mistake(entry: Entry, advice: str) -> Refusal:
    return Refusal(f"{quote(str(entry))}: {advice}")


def whole(entry: Entry, least: int = 0, most: int = MAX_SCORE) -> int:
    number = re.fullmatch(r"(-?[0-9]{1,9})(?:[.,]00?)? ?%?", entry.value or "")
    if not number or not least <= int(number[1]) <= most:
        raise mistake(entry, f"Give a whole number from {least:,} to {most:,}.")
    return int(number[1])


def health(entry: Entry | None, was: Pool | None) -> Pool | None:
    """`48/60` sets both values. `60` sets the maximum and leaves the wounds as they are."""
    if entry is None:
        return None
    *current, top = (entry._replace(value=part.strip()) for part in str(entry.value).split("/"))
    maximum = whole(top, 1, MAX_POOL)
    if current:
        return Pool(current=whole(current[0], -MAX_POOL, maximum), maximum=maximum)
    return was.resized(maximum) if was else Pool(current=maximum, maximum=maximum)


def removal(name: str, heading: Heading | None, entries: Sequence[Entry]) -> Entry:
    """The entry that `-name` takes off the sheet."""
    found = [e for e in entries if fold(e.name) == fold(name)] or matching(
        name, {f"{fold(e.name)} {e.heading}": e for e in entries}
    )
    found = [e for e in found if e.heading is heading] or found
    if not found:
        names = [e.name for e in entries]
        raise Refusal(f"There is no {quote(name)} on the sheet to remove.{hint(name, names)}")
    if len(found) > 1:
        choices = " or ".join(quote(f"{e.heading}: -{e.name}") for e in found[:4])
        raise Refusal(f"{quote('-' + name)} could be more than one entry. Write {choices}.")
    return found[0]._replace(value=None)


class Edit(Value):
    """Entries to set or remove, to be made to the sheet as it is at the time."""

    entries: tuple[Entry, ...]
    order: tuple[Key, ...] = ()  # keys of the entries that are to come first

    def over(self, entries: Iterable[Entry]) -> list[Entry]:
        merged = {entry.key: entry for entry in (*entries, *self.entries)}
        ordered = {key: merged[key] for key in self.order if key in merged} | merged
        return [entry for entry in ordered.values() if entry.value is not None]


def difference(before: Sequence[Entry], after: Sequence[Entry]) -> Edit:
    """The edit that turns one list of entries into the other, and touches nothing else."""
    kept = {entry.key for entry in after}
    removed = [entry._replace(value=None) for entry in before if entry.key not in kept]
    changed = [entry for entry in after if entry not in before]
    return Edit(entries=(*removed, *changed), order=tuple(entry.key for entry in after))
