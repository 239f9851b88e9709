"""One line taken apart: a name, and the facts that follow it. No meaning is given to them yet."""

import re
from collections.abc import Container
from typing import NamedTuple

from bot.rules.damage import looks_like_damage, read_damage
from bot.rules.keyboards import plain_keys
from bot.rules.names import fold, tidy
from bot.rules.reading.stat_block import Line, read
from bot.rules.refusal import Refusal, at_most
from bot.rules.vocabulary import COINS, CURRENCY_SIGNS, MEASURES
from bot.rules.wording import quote

MAX_ENTRY = 200  # characters


class Shape(NamedTuple):
    text: str  # as typed
    name: str
    number: str = ""  # as in `35`, `10,5` or `48/60`
    unit: str = ""  # `%` or `pts`
    means: str = ""  # `armor` or `harm`, if a word beside the number says so
    dice: str = ""
    hit: str = ""
    quantity: str = ""
    uses: str = ""
    spare: str = ""
    number_first: bool = False  # as in `12 arrows`, where it is most often a quantity

    @property
    def has_value(self) -> bool:
        return bool(self.number or self.dice or self.hit or self.quantity or self.uses)

    def mistake(self, advice: str) -> Refusal:
        return Refusal(f"{quote(self.text)}: {advice}")

    def whole(self, least: int, most: int, typed: str | None = None) -> int:
        """The number, or `typed` in its place."""
        digits = re.fullmatch(
            r"(-?(?:[0-9]{1,12}|[0-9]{1,3}(?:[, '][0-9]{3}){1,3}))(?:[.,]00?)?",
            self.number if typed is None else typed,
        )
        if not digits or not least <= (number := int(re.sub("[, ']", "", digits[1]))) <= most:
            raise self.mistake(f"Give a whole number from {least:,} to {most:,}.")
        return number


NUMBER = r"-?[0-9]+(?:[.,'][0-9]+)*(?: ?/ ?[0-9][0-9,]*)?"
POINTS = r"(?:pts?|points?)\.?"
_WHOLE = r"[0-9][0-9,.]*"
_ARMOR = r"(?:soak|armou?r|protection)"
_HARM = r"(?:harm|damage|dmg)"
_MEASURE = rf"""[0-9][0-9.,]*[- ]?(?:(?:{MEASURES})\b\.?|['"’])"""
_SIGN = f"[{''.join(CURRENCY_SIGNS)}]"
_BEFORE = r"(?:^| ?[:=] ?| - |,? )"


def _at_the_end(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"{_BEFORE}(?:{pattern})$", re.IGNORECASE)


# Each group names the field that it fills.
_BESIDE_DICE = [
    re.compile(r"(?<=[0-9%)]) (?P<spare>spare)$", re.IGNORECASE),
    _at_the_end(r"uses:? (?P<uses>(?:(?! hit [0-9]| x[0-9]| [0-9]*d[0-9]| [0-9]+-[0-9])[^()])+)"),
    _at_the_end(r"(?:to )?hit ?%? ?[:=]? ?(?P<hit>[0-9]+) ?%?"),
    _at_the_end(r"(?P<hit>[0-9]+) ?% (?:to )?hit"),
    _at_the_end(rf"[x×*] ?(?P<quantity>{_WHOLE})"),
    _at_the_end(rf"(?P<quantity>{_WHOLE}) ?[x×]"),
]
_NUMBER = _at_the_end(
    rf"(?P<number>{NUMBER}) ?(?P<unit>%|{POINTS})?\*?(?: (?:of )?(?P<means>{_ARMOR}|{_HARM}))?"
)
_AFTER_DICE = re.compile(rf"(?: ?{POINTS})?(?: (?:of )?{_HARM})?$", re.IGNORECASE)
_SAYS_WHAT = re.compile(rf"{_BEFORE}(?P<means>{_ARMOR}|{_HARM})$", re.IGNORECASE)
_BRACKET = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]$")
_BONUS_AFTER_DICE = re.compile(
    r"(?:[0-9 ]d|[0-9]-)[0-9]+(?:[-+][0-9]+)? ?(?:[(\[] ?|[(\[]?(?:to )?hit ?)[-+] ?[0-9]",
    re.IGNORECASE,
)
_MONEY = re.compile(
    rf"(?:[^\W\d_]+:? )?(?:(?P<sign>{_SIGN}) ?(?P<sum>{_WHOLE})"
    rf"|(?P<count>{_WHOLE}) ?(?P<coin>{_SIGN}|{COINS}))",
    re.IGNORECASE,
)
_NUMBER_FIRST = re.compile(
    rf"(?!{_MEASURE})(?:(?P<quantity>{_WHOLE}) ?[x×] |(?P<number>{_WHOLE})(?P<unit>%)? )"
    r"(?=[^\W\d])",
    re.IGNORECASE,
)
_VALUE_INSIDE = re.compile(r"[:=]|(?<!\S)[x×]?[0-9][0-9.,/-]*%?(?!\S)|\b[0-9]*[dD][0-9%]")
_GLUED = r"([^\W\d_]+)([0-9][0-9.]*%?)(?:[ /]+|$)"  # as in `H28`
_NEXT_ENTRY = re.compile(
    rf"(?<=[0-9%)])(?:[ /]+|(?: ?{POINTS}) )"
    rf"(?!(?:of|uses|x ?[0-9]|{POINTS}|{MEASURES}|{_HARM}|{_ARMOR}$)\b)"
    r"(?![dD][0-9%])(?=[^\W\d_])",
    re.IGNORECASE,
)


def shapes(text: str, known: Container[str]) -> list[Shape]:
    """One, or several that lack their commas, as in `H 28 P 15`. `known` holds folded names."""
    keys = plain_keys(text)
    if len(text) <= MAX_ENTRY and re.fullmatch(f"(?:{_GLUED})+", keys):
        glued = re.findall(_GLUED, keys)
        if all(fold(name) in known for name, _ in glued):
            return [shape(f"{name} {number}", known) for name, number in glued]
    try:
        single = shape(text, known)
        if fold(single.name) in known and single.number and (single.hit or single.quantity):
            raise single.mistake("Give it one number.")
        return [single]
    except Refusal as unread:
        try:
            parts = [shape(part, known) for part in _run_together(text)]
        except Refusal:
            raise unread from None
        # `Mk 2 rifle 3d4` is one name with a number in it.
        alike = len({bool(part.dice) for part in parts}) == 1 or parts[0].dice
        if all(part.has_value for part in parts) and (alike or fold(parts[0].name) in known):
            return parts
        raise


def _run_together(text: str) -> list[str]:
    parts: list[str] = []
    for part in _NEXT_ENTRY.split(text):
        # After a weapon's dice, `hit 45` is that weapon's.
        if parts and part.lower().startswith("hit ") and looks_like_damage(parts[-1].split()[-1]):
            part = f"{parts.pop()} {part}"
        parts.append(part)
    return parts


def shape(text: str, known: Container[str] = ()) -> Shape:
    at_most(f"The entry {quote(text)}", text, MAX_ENTRY)
    if _BONUS_AFTER_DICE.search(plain_keys(text)):
        raise Shape(text, text).mistake(
            "Put a bonus to damage in the dice, as in `d8+2`, and give a weapon's own score "
            "whole, as in `hit 55`."
        )
    found = _taken_apart(text, known)
    if found.name in CURRENCY_SIGNS:
        return found
    return found._replace(name=entry_name(found.name, text))


def _taken_apart(text: str, known: Container[str]) -> Shape:
    keys = plain_keys(text)
    if money := _MONEY.fullmatch(keys):
        return Shape(text, money["sign"] or money["coin"], quantity=money["sum"] or money["count"])
    scored = re.fullmatch(
        rf"(.+?){_BEFORE}({NUMBER}) ?(%)?(?: ?(?:{POINTS}|(?:{MEASURES})\.?|[*']))?"
        r"(?: ?\([^()]*d[0-9][^()]*\))?",
        keys,
        re.IGNORECASE,
    )
    if scored and fold(name := without_unit(scored[1])) in known:
        return Shape(text, name, scored[2], scored[3] or "")
    found, remark = Shape(text, text), ""
    if (bracket := _BRACKET.search(keys)) and _in_bracket(found, bracket[1]) is None:
        found, remark = found._replace(name=text[: bracket.start()]), text[bracket.start() :]
    while shorter := _without_last_fact(found):
        found = shorter
    if first := _NUMBER_FIRST.match(plain_keys(found.name)):
        if first["quantity"] or found.has_value:
            facts = {"quantity": first["quantity"] or first["number"]}
            found = _with(found, found.name[first.end() :], facts) or found
        else:
            name = found.name[first.end() :]
            found = Shape(text, name, first["number"], first["unit"] or "", number_first=True)
    return found._replace(name=found.name + remark)


def without_unit(name: str) -> str:
    """`Hit %` and `Speed (ft)` are Hit and Speed."""
    unit = rf"(?:%|{POINTS}|(?:{MEASURES})\.?|avg|average|max)"
    return re.sub(rf"(?i) ?(?:%|[(\[]{unit}[)\]])?[ :]*$", "", name)


def _with(found: Shape, name: str, facts: dict[str, str]) -> Shape | None:
    """None if it has one of these facts already."""
    facts = {field: value for field, value in facts.items() if value}
    if any(getattr(found, field) for field in facts):
        return None
    if "unit" in facts:
        facts["unit"] = "%" if facts["unit"] == "%" else "pts"
    if "means" in facts:
        facts["means"] = "harm" if re.fullmatch(_HARM, facts["means"].lower()) else "armor"
    return Shape._make((found._asdict() | facts | {"name": name}).values())


def _without_last_fact(found: Shape, *, in_bracket: bool = False) -> Shape | None:
    name, keys = found.name, plain_keys(found.name)
    if (bracket := _BRACKET.search(keys)) and bracket.start():
        inside = _in_bracket(found, bracket[1])
        return inside and inside._replace(name=name[: bracket.start()])
    for pattern in _BESIDE_DICE:
        if (fact := pattern.search(keys)) and (fact.start() or in_bracket):
            facts = (
                {"uses": name[fact.start(1) :]}
                if "uses" in fact.re.groupindex
                else fact.groupdict()
            )
            return _with(found, name[: fact.start()], facts)
    number = _NUMBER.search(keys)
    for gap in re.finditer(_BEFORE, keys):
        if looks_like_damage(keys[gap.end() :]) and (gap.start() or in_bracket):
            dice = _AFTER_DICE.sub("", keys[gap.end() :])
            damage = read_damage(dice)
            is_a_sum = not damage.terms and "+" in dice and dice == keys[gap.end() :]  # `55+5`
            facts = {"number" if is_a_sum else "dice": str(damage)}
            return _with(found, _unsaid(name[: gap.start()], in_bracket), facts)
    if number and found.number and re.fullmatch(_HARM, number["means"] or ""):  # beside its armor
        return _with(found, name[: number.start()], {"dice": str(read_damage(number["number"]))})
    if number and (number.start() or in_bracket):
        return _with(found, name[: number.start()], number.groupdict())
    if in_bracket and found.number and (said := _SAYS_WHAT.search(keys)):
        return _with(found, name[: said.start()], said.groupdict())
    return None


def _unsaid(name: str, in_bracket: bool) -> str:
    """Without the `harm` of `spear harm 3-20`, unless that is the whole name."""
    return re.sub(rf"(?i){'(?:^| )' if in_bracket else ' '}{_HARM}$", "", name)


def _in_bracket(found: Shape, inside: str) -> Shape | None:
    """With the bracket's facts, or None if it holds anything else."""
    rest: Shape | None = found._replace(name=inside.strip())
    try:
        while rest and rest.name:
            rest = _without_last_fact(rest, in_bracket=True)
    except Refusal:
        return None
    return rest if inside.strip() else None


def entry_name(name: str, entry: str) -> str:
    """A name that reads back as itself. A value inside it usually means a missing comma."""
    unmeasured = re.sub(f"(?<![x×0-9]){_MEASURE}", "", plain_keys(name), flags=re.IGNORECASE)
    if _VALUE_INSIDE.search(unmeasured) or not any(map(str.isalpha, name)):
        raise Refusal(
            f"I can't read {quote(entry)}. Between commas, give one name and then a number or "
            "plain dice, as in `speed 11, sword 2d6+1`."
        )
    name = tidy(name)
    if (
        name.startswith("-")
        or name.count("(") != name.count(")")
        or read(name) != [Line(None, name)]
        or _taken_apart(name, ()) != Shape(name, name)
    ):
        raise Refusal(f"{quote(name)} can't be a name on a sheet. Try one like `Stealth`.")
    return name
