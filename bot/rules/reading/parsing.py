"""Parses one line into a name, the facts that follow it, and whatever is left over."""

import re
from collections.abc import Collection, Container, Iterator
from typing import Any, NamedTuple

from bot.rules.outcomes import Does
from bot.rules.reading.stat_block import HARM, QUOTED, read, unquoted
from bot.rules.refusal import Refusal
from bot.rules.text.dice import DICE, DIE, RANGE
from bot.rules.text.names import MAX_NAME, fold, tidy
from bot.rules.text.normalize import normalized
from bot.rules.text.vocabulary import (
    AMMUNITION,
    COINS,
    CURRENCY_SIGNS,
    MEASURES,
    is_a_coin,
    is_a_supply,
    is_a_weapon,
    is_plural,
    sounds_counted,
    sounds_like_a_remark,
    sounds_like_a_weapon,
)
from bot.rules.text.wording import quote

MAX_ENTRY = 1_000  # characters, past which a line can only be a note


class WeaponFacts(NamedTuple):
    """What an entry gives, besides dice, that only a weapon has. Each is as typed."""

    hit: str = ""
    hit_bonus: str = ""  # with its sign
    uses: str = ""  # the name of its ammunition
    uses_each: str = ""
    ammunition: str = ""  # how much comes with it


class PowerFacts(NamedTuple):
    ability: str = ""
    grade: int = 0  # 0 if the entry is no Power
    marks: tuple[str, ...] = ()


class ParsedEntry(NamedTuple):
    text: str  # as typed
    name: str
    number: str = ""  # as in `35`, `10,5`, `55+5` or `48/60`
    unit: str = ""  # `%` or `pts`
    label: str = ""  # `armor`, `soak`, `harm` or `power`, if its own words say so
    dice: str = ""
    mark: str = ""  # `heals` or `harms`, as typed
    quantity: str = ""
    spare: str = ""
    weapon: WeaponFacts = WeaponFacts()
    power: PowerFacts = PowerFacts()
    leftover: str = ""
    counted_first: bool = False  # as in `12 arrows` or `2 claws d6`
    guessed: bool = False  # whether it could have been parsed another way

    @property
    def quoted(self) -> bool:
        """Returns whether the name is in quotes, and so must be kept exactly."""
        return self.text.startswith('"')

    @property
    def has_value(self) -> bool:
        return bool(self.number or self.dice or self.quantity or self.has_weapon_facts)

    @property
    def has_weapon_facts(self) -> bool:
        return any(self.weapon)

    @property
    def is_only_dice(self) -> bool:
        """Returns whether dice are its only value, so that they may stand for its number."""
        others = self.number or self.quantity or self.label or self.mark or self.power.grade
        return bool(self.dice) and not (others or self.unit or self.has_weapon_facts)

    @property
    def value(self) -> float:
        """Returns the number's leading digits, for guessing the entry's kind by its size."""
        digits = re.match(r"[0-9]{1,9}", self.number.replace(",", ""))
        return int(digits[0]) if digits else 0

    @property
    def fraction(self) -> float:
        digits = re.search(r"[.,]([0-9]{1,2})$", self.number)
        return float(f"0.{digits[1]}") if digits else 0

    def whole(self, least: int, most: int, typed: str | None = None) -> int:
        """Returns the number, or `typed` in its place, with `55+5` as 60 and `10.5` as 10."""
        out_of_range = Refusal(f"Give a whole number from {least:,} to {most:,}.")
        total = 0
        for term in (self.number if typed is None else typed).split("+"):
            digits = re.fullmatch(_INTEGER, term.strip())
            if not digits:
                raise out_of_range
            total += int(re.sub("[, ']", "", digits[1]))
        if not least <= total <= most:
            raise out_of_range
        return total


# `35`, `-2` or `1,500`. A fraction such as the `.5` of `10.5` is outside the group.
_INTEGER = r"(-?(?:[0-9]{1,12}|[0-9]{1,3}(?:[, '][0-9]{3}){1,3}))(?:[.,][0-9]{1,2})?"
_COUNT = r"[0-9]+(?:,[0-9]{3})*"
_POINTS = r"(?:pts?|points?)\b\.?"
_ARMOR = r"(?:soak|armou?r|protection)"
_MEASURE = rf"""[0-9][0-9.,]*[- ]?(?:(?:{MEASURES})\b\.?|['"’])"""  # `50 ft` or `10'`
_TO_HIT = r" ?%? to hit(?![ :]*[-+]?[0-9])"  # the end of `+5% to hit`, but not of `+5 to hit 60`
_GAP = re.compile(r"(?:[\s,:=()\[\]]|- )*")  # what may stand between facts
# Each group names the field that it fills. The first pattern that fits wins.
_FACTS = [
    re.compile(rf"(?:{pattern})(?![\w!%]|[.,/][0-9])", re.IGNORECASE)
    for pattern in (
        # `uses arrows`, `uses 3 bullets`
        rf"uses:? (?:(?P<uses_each>[0-9]+)x? (?!(?:times|{MEASURES})\b))?"
        rf"(?P<uses>{QUOTED}|[^\W\d]"
        rf"(?:(?! hit ?[-+]?[0-9]| [-+x][0-9]| {DICE})[^(),])*+)",
        # `hit +10`, `+10 to hit`
        r"(?:to )?hit ?%? ?[:=]? ?(?P<hit_bonus>\+ ?[0-9]+|-[0-9]+)(?: ?%)?",
        rf"(?P<hit_bonus>[-+][0-9]+){_TO_HIT}",
        # `hit 55%`, `55% to hit`
        r"(?:to )?hit ?%? ?[:=]? ?(?P<hit>[0-9]+)(?: ?%)?",
        r"(?P<hit>[0-9]+) ?% (?:to )?hit(?![ :]*[0-9])",
        # `x2d6`, `x20`, `20x`
        rf"[x×](?P<quantity>{DICE})",
        rf"[x×*] ?(?P<quantity>{_COUNT})",
        rf"(?P<quantity>{_COUNT}) ?[x×]",
        # `(20 arrows)`
        rf"(?<=\()(?P<ammunition>{_COUNT}) (?P<uses>{AMMUNITION})(?=\))",
        # `40-60%`
        rf"(?P<dice>{RANGE}) ?(?P<unit>%)",
        # `2d6+1`, `harm 3-20`, `d8 points of damage`
        rf"(?:{HARM}:? )?(?P<dice>(?:[0-9]+\+)?(?:{DIE}|[0-9]+ ?- ?[0-9]+)"
        rf"(?:(?! [-+][0-9]+{_TO_HIT}) ?[-+] ?(?:{DIE}|[0-9]+))*)"
        rf"(?: ?{_POINTS})?(?: (?:of )?(?P<label>{HARM})(?![ :]*[0-9]))?",
        # `5 damage`
        rf"(?P<dice>[0-9]+)(?: ?{_POINTS})? (?:of )?(?P<label>{HARM})(?![ :]*[0-9])",
        # `(soak 20%)`
        rf"(?<=\()(?P<label>{_ARMOR}):? (?P<number>[0-9]+)(?: ?(?P<unit>%))?",
        # `35`, `55+5`, `48/60`, `20%`, `4 points of natural armor`
        r"(?P<number>-?[0-9]+(?:[.,'][0-9]+| [0-9]{3}$)*(?:\+[0-9]+)*(?: ?/ ?[0-9][0-9,]*)?)"
        rf"(?:[- ]?(?P<unit>%|{_POINTS}))?\*?"
        rf"(?: (?:of )?(?:natural )?(?P<label>{_ARMOR})(?![ :]*[0-9]))?",
        # These follow a value, as in `shield 2 spare` and `potion 2d4 heals`.
        r"(?<=[0-9%)] )(?P<spare>spare)",
        r"(?:(?<=[0-9)] )|(?<=[0-9] \())"
        r"(?P<mark>harms(?: (?:and )?pierces)?|heals|healing(?![ :]*[0-9]+\b(?!-)))",
    )
]
_SIGN = f"[{''.join(CURRENCY_SIGNS)}]"
# `$50`, `2d6 gp` or `purse: 1,500 gold`.
_MONEY = re.compile(
    rf"(?:(?:money|cash|purse|coins?|wealth|treasure|loot):? )?(?:(?P<sign>{_SIGN}) ?"
    rf"(?P<sum>{DICE}|{_COUNT})"
    rf"|(?P<count>{DICE}|{_COUNT}) ?(?P<coin>{_SIGN}|{COINS}))",
    re.IGNORECASE,
)
# The start of `12 arrows`, `3x rope` or `60% Stealth`, but not of `50 ft rope`.
_NUMBER_FIRST = re.compile(
    rf"(?!{_MEASURE})(?P<number>{_COUNT})(?:(?P<times> ?[x×])|(?P<unit>%))? (?=[^\W\d])",
    re.IGNORECASE,
)
# A colon, an equals sign, a die, or a number that is a word by itself, such as `12`, `x3` or `40%`.
_VALUE_INSIDE = re.compile(rf"[:=]|(?<![^\s(])[-+x×]?[0-9][0-9.,/-]*[%k]?(?![^\s)])|\b{DIE}")


def does_of(marks: Collection[str]) -> Does | None:
    """Returns what dice do, given the words that mark them."""
    if "heals" in marks and ("harms" in marks or "pierces" in marks):
        raise Refusal("Dice can be marked `harms` or `heals`, but not both.")
    if "pierces" in marks:
        return "harms pierces"
    if "harms" in marks:
        return "harms"
    return "heals" if "heals" in marks else None


def parse_entry(text: str, known: Container[str], names: Container[str] = ()) -> list[ParsedEntry]:
    """Returns one parsed entry, or several if commas are missing, as in `H 28 P 15`.

    `known` holds the game's own names and `names` those that have been met before, all folded.
    """
    if len(text) > MAX_ENTRY:
        return [ParsedEntry(text, "", leftover=text)]
    if money := _MONEY.fullmatch(normalized(text)):
        coin = money["sign"] or money["coin"]
        return [ParsedEntry(text, coin, quantity=money["sum"] or money["count"])]
    if name := re.match(QUOTED, text):
        return [after_name(ParsedEntry(text, unquoted(name[0])), name.end())]
    if scores := _scores_without_spaces(text, known):
        return scores
    return _likeliest_split(text, known, names)


def _likeliest_split(text: str, known: Container[str], names: Container[str]) -> list[ParsedEntry]:
    """Tries each place where the name could end, since it may hold a number: `Mk 2 rifle 3d4`.

    The longest name that has been met before wins, and otherwise the shortest that fits.
    """
    splits = [
        after_name(ParsedEntry(text, text[:end]), end, known) for end in _ends_of_name(text, known)
    ]
    for split in reversed(splits):
        if fold(split.name) in names and not split.leftover:
            return [split]
    shortest = splits[0]
    if shortest.leftover:
        if several := _run_together(shortest, known, names):
            return several
        weapons = [split for split in splits if split.dice and not split.leftover]
        if weapons and fold(shortest.name) not in known:
            return [_with_its_name_read(weapons[0], known)]
    return [_with_its_name_read(shortest, known)]


def _scores_without_spaces(text: str, known: Container[str]) -> list[ParsedEntry]:
    """Reads `H28/P15`, or returns nothing if any of the text is not a known name and a number."""
    # Each match is a name and its number, or else one stray character with no name.
    scores = re.findall(r"([^\W\d_]+)([0-9][-0-9.]*%?)(?:[ /]+|$)|(.)", normalized(text))
    if not all(fold(name) in known for name, _, _ in scores):
        return []
    return [parse_entry(f"{name} {number}", known)[0] for name, number, _ in scores]


def _ends_of_name(text: str, known: Container[str]) -> Iterator[int]:
    """Yields each index where the name could end: before a fact, and at the end of the text."""
    plain_text = normalized(text)
    for gap in re.finditer(r"(?:[\s,:=(\[]|(?<= )- )+", plain_text):
        name, rest = plain_text[: gap.start()], plain_text[gap.end() :]
        if re.match(_MEASURE, rest, re.IGNORECASE) and fold(name) not in known:  # `rope 50 ft`
            continue
        # `spear harm 3-20` is a spear, but `Falling Damage 3d6` is not a Falling.
        if re.match(HARM, rest, re.I) and gap[0] == " " and not is_a_weapon(name):
            continue
        has_a_word = re.search(r"(?<![0-9])[^\W\d_]", name)
        if has_a_word and _fact_at(plain_text, gap.end()):
            yield gap.start()
    yield len(text)


def _fact_at(plain_text: str, at: int) -> re.Match[str] | None:
    """Matches one fact, such as `2d6`, `x3` or `hit 55%`, at index `at`."""
    for pattern in _FACTS:
        if fact := pattern.match(plain_text, at):
            return fact
    return None


def after_name(parsed: ParsedEntry, at: int, known: Container[str] = ()) -> ParsedEntry:
    """Reads facts from index `at` of the entry's text, until one repeats or none is found.

    A `%` after a `known` name moves to the number, so `Hit % 55` is read as `Hit 55%`.
    """
    bare_name = without_unit(parsed.name)
    is_known = fold(bare_name) in known
    facts, end = _facts_from(parsed.text, at, is_a_score=is_known)
    name = bare_name if is_known else parsed.name
    name_had_percent = name != parsed.name and "%" in parsed.name  # as in `Hit % 55`
    if facts.get("unit") == "%" or ("number" in facts and name_had_percent):
        facts["unit"] = "%"
    elif "unit" in facts:  # any spelling of `points`
        facts["unit"] = "pts"
    weapon = WeaponFacts._make(facts.pop(field, "") for field in WeaponFacts._fields)
    leftover = parsed.text[end:].lstrip(" ,/)]").rstrip(" ,.:")
    return parsed._replace(name=name, weapon=weapon, leftover=leftover, **facts)


def _facts_from(text: str, at: int, *, is_a_score: bool) -> tuple[dict[str, Any], int]:
    """Returns the facts from index `at`, by their groups in `_FACTS`, and where they end.

    `is_a_score` means that the game knows the entry's name. Only `spare` may follow its number.
    """
    plain_text = normalized(text)
    facts: dict[str, str] = {}
    while (gap := _GAP.match(plain_text, at)) and (match := _fact_at(plain_text, gap.end())):
        new = {field: value for field, value in match.groupdict().items() if value}
        is_past_the_score = is_a_score and "number" in facts and "spare" not in new
        is_repeated = any(field in facts for field in new if field != "label")
        is_an_aside = "dice" in facts and list(new) == ["number"]  # as in `3d6 (2 shots)`
        if is_past_the_score or is_repeated or is_an_aside:
            break
        if "uses" in new:  # from the text, to keep the name's own letters
            new["uses"] = unquoted(text[slice(*match.span("uses"))].strip())
        if "label" in new:
            new["label"] = _one_spelling(new["label"], earlier=facts.get("label"))
        facts |= new
        at = match.end()
    return facts, at


def _one_spelling(label: str, earlier: str | None) -> str:
    """Returns `harm`, `soak` or `armor` for a label such as `dmg` or `protection`."""
    word = label.lower()
    if re.fullmatch(HARM, word):
        return earlier or "harm"  # it does not overrule the entry's earlier label
    return "soak" if word == "soak" else "armor"


def _run_together(
    first: ParsedEntry, known: Container[str], names: Container[str]
) -> list[ParsedEntry]:
    """Returns `first` and the entries in its leftover, or nothing unless one plainly begins there.

    `known` and `names` are as for `parse_entry`.
    """
    if not first.leftover[0].isalpha():
        return []
    conjunction = re.match("(?:each )?(?:and|or|then) (?:an? )?", first.leftover)
    end_of_first = first.text.rindex(first.leftover)
    start_of_rest = end_of_first + (conjunction.end() if conjunction else 0)
    rest = parse_entry(first.text[start_of_rest:], known, names)
    second = rest[0]
    number_is_in_a_name = second.dice and not (first.unit or first.dice)  # as in `Mk 2 rifle 3d4`
    is_doubtful = fold(first.name) not in known and (number_is_in_a_name or second.guessed)
    if is_doubtful or not second.has_value:
        return []
    entries = [*parse_entry(first.text[:end_of_first].rstrip(" ,/."), known, names), *rest]
    if conjunction:  # a sentence, which may mean something else
        return [entry._replace(guessed=True) for entry in entries]
    return entries


def _with_its_name_read(parsed: ParsedEntry, known: Container[str]) -> ParsedEntry:
    """Takes a label, a verb or a count out of the name, and marks an odd name as a guess."""
    unlabelled = parsed.name.rpartition(":")[2].strip("*_ ")  # as in `Goblin: H 20`
    is_an_entry = fold(unlabelled) in known or (parsed.dice and not parsed.leftover)
    if ":" in parsed.name and unlabelled and is_an_entry:
        # With a leftover, the text is also kept as a note, so the label is not lost.
        parsed = parsed._replace(name=unlabelled, leftover=parsed.text)
    attack = re.fullmatch("(.+) (?:for|does|deals)", parsed.name)  # as in `bite for 3-12`
    if attack and parsed.dice and (parsed.name.endswith(" for") or is_a_weapon(attack[1])):
        parsed = parsed._replace(name=attack[1])
    if re.fullmatch(r"\([^()0-9]*\)", parsed.leftover) and not parsed.number:  # `sword d8 (magic)`
        parsed = parsed._replace(name=f"{parsed.name} {parsed.leftover}", leftover="")
    parsed = _with_dice_first(parsed) or _with_number_first(parsed)
    has_a_bonus = not parsed.has_value and re.fullmatch(r"[^0-9]+ \+[0-9]", parsed.name)
    if has_a_bonus or is_a_name(parsed.name):  # `Longsword +1` is a name
        return parsed
    return parsed._replace(guessed=True)


def _with_dice_first(parsed: ParsedEntry) -> ParsedEntry | None:
    """Moves dice that start the name, as in `2d6 arrows`, to the quantity, or returns None."""
    prefix = re.match(rf"({DICE}) (?=[^\W\d])", normalized(parsed.name))
    if not prefix or parsed.quantity:
        return None
    name = parsed.name[prefix.end() :]
    if not _can_be_counted(name):
        return None
    is_surely_a_quantity = not parsed.has_value and (is_a_supply(name) or is_a_coin(name))
    return parsed._replace(name=name, quantity=prefix[1], guessed=not is_surely_a_quantity)


def _with_number_first(parsed: ParsedEntry) -> ParsedEntry:
    """Reads the number of `3x rope`, `2 daggers d4` or `60 Stealth`, but not `2 handed sword`."""
    if not (prefix := _NUMBER_FIRST.match(normalized(parsed.name))):
        return parsed
    name = parsed.name[prefix.end() :]
    number, unit = prefix["number"], prefix["unit"] or ""
    is_counted = is_plural(name) or number == "1"
    if prefix["times"] and not parsed.quantity:  # `3x rope`
        return parsed._replace(name=name, quantity=number)
    if parsed.has_value and is_counted and not (parsed.quantity or unit):  # `2 daggers d4`
        guessed = " " in name or not is_a_weapon(name)
        return parsed._replace(name=name, quantity=number, counted_first=True, guessed=guessed)
    may_be_part_of_the_name = not (is_counted or unit) and sounds_like_a_weapon(name)
    if not parsed.has_value and not may_be_part_of_the_name:  # `60 Stealth` or `12 arrows`
        return parsed._replace(name=name, number=number, unit=unit, counted_first=True)
    return parsed


def _can_be_counted(name: str) -> bool:
    if re.fullmatch(MEASURES, name, re.IGNORECASE):
        return False
    return sounds_counted(name) or (is_plural(name) and not sounds_like_a_remark(name))


def without_unit(name: str) -> str:
    """Strips a unit from the end of a name, as in `Hit %` or `Speed (ft)`."""
    unit = rf"(?:%|{_POINTS}|(?:{MEASURES})\.?|avg|average)"
    return re.sub(rf"(?i) ?(?:%|[(\[]{unit}[)\]])?[ :]*$", "", name)


def is_a_name(text: str) -> bool:
    """Returns whether the text looks like a name, rather than a sentence or several entries."""
    unmeasured = re.sub(f"(?<![x×0-9]){_MEASURE}", "", normalized(text), flags=re.IGNORECASE)
    without_asides = re.sub(r"(?<=.)(?:\([^()]*\)|\[[^][]*\])", "", text)
    has_a_stray_bracket = any(bracket in without_asides for bracket in "()[]")
    has_a_full_stop = re.search(r"\w{4}\. ", text)  # but `St. ` is none
    is_long = len(text) > MAX_NAME or len(re.sub(r"\(.*\)", "", text).split()) > 6
    if _VALUE_INSIDE.search(unmeasured) or has_a_stray_bracket or has_a_full_stop or is_long:
        return False
    return any(map(str.isalpha, text))


def entry_name(typed: str) -> str:
    """Returns a name that was typed by itself, tidied, or refuses one that a sheet cannot hold."""
    name = tidy(typed)
    sample_entry = f"{name} x1"
    reads_as_one_entry = [line.text for line in read(sample_entry)] == [sample_entry]
    without_bonus = re.sub(r" \+[0-9]$", "", name)
    if not (reads_as_one_entry and is_a_name(without_bonus)) or name[0] == "-":
        raise Refusal(f"{quote(name)} can't be a name on a sheet. Try one like `Stealth`.")
    return name
