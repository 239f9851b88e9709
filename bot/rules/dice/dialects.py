"""Recognises other dice bots' notation, and suggests how to write it here."""

import re
from collections.abc import Callable
from typing import TypeAlias

from bot.rules.dice.difficulties import DIFFICULTY
from bot.rules.dice.notation import COMPARISONS, Dice, RollSpec
from bot.rules.dice.terms import DICE
from bot.rules.text.dice import rolls_a_die

_Speller: TypeAlias = Callable[[re.Match[str], str], list[str]]
"""A function from a foreign phrase and the roll before it to the rolls that it could mean."""

_TERM = re.compile(DICE, re.IGNORECASE)
_SCORE_OF_A_CHECK = re.compile(r"\s[0-9]+\s*%|(?<=[0-9%])\s*\(\s*[0-9]+\s*%?\s*\)")
_SIGNED_DIE = re.compile(r"\s*([-+])(d(?:20|100|%)(?![0-9]).*)", re.IGNORECASE | re.DOTALL)
_MAX_SPELLINGS = 4
_NUMBERS = {"one": "1", "two": "2", "three": "3", "four": "4"}
_COUNT = rf"(?:[0-9]+|{'|'.join(_NUMBERS)})"
_END = r"(?:highest|lowest|high|low|best|worst|top|bottom)"
_CODE = r"(?:[kdp][hl]|r[ore]|ir|ie|min?|max?|[ce][sf]|[ekrtf])[<>=]*[0-9]+"
_OUR_CODE_BY_THEIRS = {"min": "mi", "max": "ma", "ie": "!>=", "ir": "rr", "b": "kh", "w": "kl"}


def _in_digits(number: str) -> str:
    """Gives `3` for either `three` or `3`."""
    return _NUMBERS.get(number.lower(), number)


def _on_the_dice(roll: str, *modifiers: str) -> list[str]:
    """Returns the roll once for each modifier, which is put on its first dice term."""
    term = _TERM.search(roll)
    if not term:
        return []
    return [roll[: term.end()] + modifier + roll[term.end() :] for modifier in modifiers]


def _testing_each_die(roll: str, test: str) -> list[str]:
    """Spells a test of each die in a pool: `5d10` with `>=7` is `5#d10>=7`."""
    pool = _TERM.fullmatch(roll.strip("() "))
    if not pool or not pool["count"] or pool["modifiers"]:
        return []
    return [f"{pool['count']}#d{pool['sides']}{test}"]


def _rolled_twice(roll: str, *, better: bool) -> list[str]:
    """Spells advantage (`better`) or disadvantage: `d20` becomes `2d20kh1` or `2d20kl1`."""
    die = _TERM.search(roll)
    if not die or die["count"] not in ("", "1"):
        return []
    keeps = ["kh1" if better else "kl1"]
    if die["sides"] in ("%", "00", "100", "25"):
        # Low is good on these dice, so the opposite is offered too, and first.
        keeps.insert(0, "kl1" if better else "kh1")
    return [f"{roll[: die.start()]}2d{die['sides']}{keep}{roll[die.end() :]}" for keep in keeps]


def _respell_advantage(said: re.Match[str], roll: str) -> list[str]:
    return _rolled_twice(roll, better="dis" not in said[0].lower())


def _respell_target(said: re.Match[str], roll: str) -> list[str]:
    """Returns what may be meant by words such as `under 12` or `vs 15` after the `roll`."""
    match said["word"].lower():
        case "under" | "below":
            signs = ["<=", "<"]
        case "over" | "above":
            signs = [">=", ">"]
        case _:  # `vs 15` does not say whether high or low is good
            signs = ["<=", ">="]
    return [f"{roll}{sign}{said['number']}" for sign in signs]


def _respell_keep_or_drop(said: re.Match[str], roll: str) -> list[str]:
    """Puts words such as `drop lowest` or `keep three` on the `roll`, as `dl1` or `kh3`."""
    words = said[0].lower()
    drops = words.startswith(("drop", "discard"))
    if re.search("high|best|top", words):
        code = "dh" if drops else "kh"
    elif drops:  # a bare `drop 1` drops the lowest
        code = "dl"
    else:  # a bare `keep 3` keeps the highest
        code = "kl" if re.search("low|worst|bottom", words) else "kh"
    count = re.search(rf"\b{_COUNT}\b", words)
    return _on_the_dice(roll, code + (_in_digits(count[0]) if count else "1"))


def _respell_reroll(said: re.Match[str], roll: str) -> list[str]:
    """Returns both meanings of words such as `reroll 1s`: once (`ro1`), or always (`rr1`)."""
    face = _in_digits(said["face"])
    return _on_the_dice(roll, f"ro{face}", f"rr{face}")


def _respell_codes(said: re.Match[str], roll: str) -> list[str]:
    """Returns the `roll` with other bots' short modifiers, such as `min2`, in our notation.

    `said` is the regex match of those modifiers. One may have two meanings, so `4d6` with
    `r1 min2` gives both `4d6ro1mi2` and `4d6rr1mi2`.
    """
    spellings = [""]
    for code, faces in re.findall(r"([a-z]+) ?([<>=]*[0-9]+)", said[0].lower()):
        if code == "cs":  # count successes
            return _testing_each_die(roll, faces)
        if code == "t":  # a target for each die
            return _testing_each_die(roll, f">={faces}")
        if code in ("r", "re"):  # a reroll could be once, or until it changes
            modifiers = [f"ro{faces}", f"rr{faces}"]
        else:
            modifiers = [_OUR_CODE_BY_THEIRS.get(code, code) + faces]
        spellings = [so_far + modifier for so_far in spellings for modifier in modifiers]
        spellings = spellings[:_MAX_SPELLINGS]
    return _on_the_dice(roll, *spellings)


def _respell_arithmetic(said: re.Match[str], roll: str) -> list[str]:
    """Spells words such as `plus 2` or `times 3` with a sign."""
    sign = {"plus": "+", "add": "+", "minus": "-", "times": "*"}[said["word"].lower()]
    number = said["number"]
    last_number = re.search(r"[0-9]+$", roll)
    would_end_in_a_range = sign == "-" and last_number and int(last_number[0]) < int(number)
    if would_end_in_a_range and not rolls_a_die(roll):
        # In a roll with no `d`, `2-5` means "from 2 to 5". Writing `2-(5)` makes it a subtraction.
        number = f"({number})"
    return [f"{roll}{sign}{number}"]


def _respell_difficulty(said: re.Match[str], roll: str) -> list[str]:
    """Returns the `roll` with a word such as `hard` right after its score, if it has a score."""
    check = _SCORE_OF_A_CHECK.search(roll)
    if not check:
        return []
    up_to_the_score, difficulty = roll[: check.end()], said[0]
    return [f"{up_to_the_score} {difficulty}"]


_PHRASES_AND_SPELLERS: list[tuple[str, _Speller]] = [
    (
        r"\b(?:(?:with|at|w/)\s*)?(?:adv|disadv?|dis)\b"
        r"|(?:^\W*|\b(?:with|at|w/)\s*)(?:dis)?advantage\b",
        _respell_advantage,
    ),
    (
        r"\b(?P<word>vs|versus|against|dc|tn|ac|target|needs?|under|below|over|above)[.:\s]*"
        r"(?:(?:dc|tn|ac)\s*)?(?P<number>[0-9]+)\b(?!\s*(?:[a-z]+s|feet|ft|men)\b)%?",
        _respell_target,
    ),
    (
        rf"\b(?:(?:drop|discard|keep|take)\s+(?:the\s+)?(?:{_COUNT}\s+)?{_END}(?:\s+{_COUNT})?\b"
        rf"|(?:drop|keep)\s*{_COUNT}\b(?!\s*[a-z]))|^\W*{_END}\s*{_COUNT}\s*$",
        _respell_keep_or_drop,
    ),
    (rf"\bre-?roll(?:ing)?\s*(?:all\s+|any\s+)?(?P<face>{_COUNT})(?:'?s)?\b", _respell_reroll),
    (
        r"^\W*(?:explod(?:e|es|ing)|open[- ]ended)\s*$|^\s*ie\s*$",
        lambda _, roll: _on_the_dice(roll, "!"),
    ),
    (r"^\s*-\s*(?P<end>[lh])\b", lambda said, roll: _on_the_dice(roll, f"d{said['end'].lower()}1")),
    (r"^\s*(?:(?:min|max)\s+|[bw])[0-9]+\b", _respell_codes),
    (rf"(?<!\w)(?:{_CODE}\s*)+(?!\w)", _respell_codes),
    # A modifier that we have no spelling for, such as `km1`.
    (r"^\s+(?!d[0-9])[a-z]{1,4}[<>=]*[0-9]+(?:[a-z]+[0-9]*)*(?!\S)", lambda _, roll: []),
    (r"\b(?P<word>plus|add|minus|times)\s*(?P<number>[0-9]+)\b", _respell_arithmetic),
]


def other_bots_phrase(roll: str, words: str) -> tuple[str, list[str]] | None:
    """Returns another bot's phrase in the `words` after `roll`, and the rolls that it could mean.

    `4d6` with `drop lowest for Str` gives `("drop lowest", ["4d6dl1 for Str"])`.
    """
    phrases = _PHRASES_AND_SPELLERS
    if _SCORE_OF_A_CHECK.search(roll):  # only a check, such as `d100 55%`, can be `hard`
        phrases = [*phrases, (DIFFICULTY, _respell_difficulty)]
    for phrase, speller in phrases:  # a regex, and the function that rewrites what it matches
        if said := re.search(phrase, words, re.IGNORECASE):
            before, after = words[: said.start()], words[said.end() :]
            other_words = " ".join(f"{before} {after}".split()).strip(",()")
            respelled = [f"{new_roll} {other_words}".strip() for new_roll in speller(said, roll)]
            return said[0].strip(), respelled
    return None


def respellings(text: str) -> list[str]:
    """Returns respellings of a line that does not even start like our notation."""
    if fudge := re.fullmatch(r"\s*([0-9]{0,3})df\b(.*)", text, re.IGNORECASE):
        # A Fudge die, `dF`, gives -1, 0 or 1, so it is a d3 less 2.
        count, rest = fudge.groups()
        return [f"{count}d3-{2 * int(count or 1)}{rest}"]
    command_or_markup = r"(?i)^\s*[!/.]?r(?:oll)?\s+|\[\[|\]\]|`"  # `!roll 2d6` or `[[2d6]]`
    foreign_d = r"(?i)(?<![a-z])[wtk](?=[0-9%])"  # German `2w6`, Swedish `2t6` or Polish `2k6`
    ours = re.sub(command_or_markup, "", text)
    ours = re.sub(foreign_d, "d", ours, count=1)
    return [ours.strip()] if ours != text and _TERM.match(ours.strip()) else []


def meaning_to_other_bots(text: str, spec: RollSpec) -> tuple[str, list[str]] | None:
    """If a valid roll means something else to other bots, returns a warning and clearer spellings.

    `spec` is what `text` was parsed as.
    """
    # `+d20` may mean advantage.
    if signed := _SIGNED_DIE.match(text):
        sign, roll = signed.groups()
        as_arithmetic = roll if sign == "+" else f"-1{roll}"  # `d20` or `-1d20`
        why = "To some bots a sign before the die means to roll it twice."
        return why, [as_arithmetic, *_rolled_twice(roll, better=sign == "+")]

    # `d00+d10` may mean the two dice that make one d100.
    tens_and_units = r"(?i)\b1?d(?:00|%)\s*\+\s*1?d10\b|\b1?d10\s*\+\s*1?d(?:00\b|%)"
    if len(spec.dice) > 1 and re.search(tens_and_units, text):
        why = "Here `d00` and `d%` are already the whole roll, from 1 to 100."
        return why, [re.sub(tens_and_units, meant, text) for meant in ("d100", "d100+d10")]

    # `5d10>=3` may mean to test each die.
    dice, test = spec.expression, spec.comparison
    if test and isinstance(dice, Dice) and _is_foregone(dice, test.sign, test.target):
        tested = f"{test.sign}{test.target}" + (f" # {spec.comment}" if spec.comment else "")
        why = "I compare the total, not each die, so this would always give the same result."
        return why, _testing_each_die(roll=dice.notation, test=tested)
    return None


def _is_foregone(dice: Dice, sign: str, target: int) -> bool:
    """Returns whether the test looks meant for each die, and is pointless on their total.

    `5d10>=3` is such a test: one d10 can fail it, but the total of five always passes.
    """
    could_mean_each_die = dice.plain and dice.count > 1 and 1 <= target <= dice.sides
    if not could_mean_each_die:
        return False
    least, most = dice.count, dice.count * dice.sides
    if sign == "=":
        return target < least
    return COMPARISONS[sign](least, target) == COMPARISONS[sign](most, target)
