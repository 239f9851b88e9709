"""Matching what a user typed to a name."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from string import capwords
from typing import TypeVar

from bot.rules.refusal import Ask, Refusal, require_short
from bot.rules.text.wording import listed, quote

T = TypeVar("T")

MAX_NAME = 80

# A noun's endings in the singular and the plural.
_ENDINGS = [
    ("", "s"), ("", "es"), ("y", "ies"), ("fe", "ves"), ("f", "ves"), ("ff", "ves"), ("man", "men"),
]  # fmt: skip
_SINGULAR_ENDINGS = {
    "ies": ["y", "ie"], "ves": ["f", "ve"], "men": ["man"],
    "(?:(?<=ch|sh|ss)|(?<=x))es": [""], "(?<=[^s ])s": [""],
}  # fmt: skip

# Marks that phones swap in, and letters that Unicode does not take apart into letter and accent.
_TO_PLAIN_CHARACTERS = str.maketrans(
    dict.fromkeys("’‘ʼ´`", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("–—", "-")
    | {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\N{LATIN SMALL LETTER DOTLESS I}": "i"}
)


@lru_cache(maxsize=2048)
def fold(name: str) -> str:
    """Returns the name for comparing: no case, accents, odd apostrophes or extra spaces."""
    # NFKD splits `é` into `e` and an accent. Such accents are U+0300 to U+036F.
    letters = unicodedata.normalize("NFKD", name.casefold().translate(_TO_PLAIN_CHARACTERS))
    kept = (c for c in letters if not ("\u0300" <= c <= "\u036f" or _invisible(c)))
    return " ".join("".join(kept).casefold().split())


def _invisible(character: str) -> bool:
    # These are the categories of format characters, control characters and surrogates.
    return unicodedata.category(character) in ("Cf", "Cc", "Cs") and not character.isspace()


def tidy(name: str) -> str:
    """Returns a new name on one line, without invisible characters. Refuses an empty one."""
    name = re.sub(r"\x1b\[[0-9;]*m", "", name)  # colour codes, as in Discord's `ansi` blocks
    # The two zero-width joiners stay, since they change how letters and emoji look.
    kept = (c for c in name if c in "\u200c\u200d" or not _invisible(c))
    name = " ".join(unicodedata.normalize("NFC", "".join(kept)).split())
    if not fold(name):
        raise Refusal("A name needs at least one letter or digit.")
    return require_short("A name", name, MAX_NAME)


def titled(name: str) -> str:
    """Capitalizes a name that is all lower or all upper case. Mixed case is left as it is."""
    if not (name.islower() or name.isupper()):
        return name
    return capwords(name)


def matching(typed: str, folded: Mapping[str, T]) -> list[T]:
    """Returns the values in `folded`, which is keyed by folded name, that `typed` may mean.

    The first of these steps to find anything wins. The examples all find Dire Wolf.
    1. The exact name: `dire wolf`.
    2. Its start, or a later word: `dir`, `wolf`.
    3. Steps 1 and 2 without an article: `the wolf`.
    4. A plural, or the name without spaces: `dire wolves`, `direwolf`.
    """
    bare = fold(without_article(typed))
    for key in (fold(typed), bare):
        if key in folded:
            return [folded[key]]
        as_later_words = f" {key} "
        fits = [name for name in folded if name.startswith(key) or as_later_words in f"{name} "]
        if fits and key:
            return [folded[name] for name in fits]
    forms = set(map(_without_gaps, singular_and_plural(bare)))
    return [value for name, value in folded.items() if _without_gaps(name) in forms]


def without_article(typed: str) -> str:
    return re.sub(r"(?i)^\s*(?:the|an?)\s+(?=\S)", "", typed)


def _without_gaps(name: str) -> str:
    return re.sub("[- ']", "", name)


def near_misses(typed: str, names: Iterable[str]) -> list[str]:
    """Returns the names that partly match `typed`, or else the closest in spelling."""
    key = fold(typed[:MAX_NAME])
    folded = {fold(name): name for name in names}
    near = []
    for name in folded:
        starts_a_later_word = f" {key}" in name  # `wolf` for `dire wolf`
        adds_brackets = key.startswith(f"{name} (")  # `orc (big)` for `orc`
        if starts_a_later_word or adds_brackets:
            near.append(name)
    if not near:
        near = get_close_matches(key, folded, n=1, cutoff=0.7)
    return [folded[name] for name in near]


def nearest(typed: str, names: Iterable[str]) -> str | None:
    return next(iter(near_misses(typed, names)), None)


def pick(typed: str, names: Iterable[str], option: str) -> str | None:
    """Returns the one name that matches, or None. If several do, asks for `option` again."""
    found = matching(typed, {fold(name): name for name in names})
    if len(found) > 1:
        raise which_one_question(typed, found, option)
    return found[0] if found else None


def which_one_question(typed: str, names: Sequence[str] | Mapping[str, str], option: str) -> Ask:
    """Returns the question of which name `typed` means. The answer fills the action's `option`."""
    return Ask(f"{quote(typed)} could be {listed(list(names), 'or')}. Which?", option, names)


def hint(typed: str, names: Sequence[str]) -> str:
    """Returns a sentence that suggests names to use instead of one that was not found."""
    if near := nearest(typed, names):
        return f" Did you mean {near}?"
    return f" Try {listed(names, 'or')}." if names else ""


def singular_and_plural(name: str) -> list[str]:
    """Returns the folded name, followed by its possible plurals and singulars."""
    noun, of, rest = fold(name).partition(" of ")  # potions of healing
    forms = [noun]
    for singular, plural in _ENDINGS:
        if noun.endswith(singular):
            forms.append(noun.removesuffix(singular) + plural)
    for singular, plural in _ENDINGS:
        if noun.endswith(plural):
            forms.append(noun.removesuffix(plural) + singular)
    return [form + of + rest for form in forms]


def singulars(name: str) -> list[str]:
    """Returns what a name may be the plural of, likeliest first: `Wolves` gives `Wolf`, `Wolve`."""
    head, of, rest = name.partition(" of ")
    for plural, endings in _SINGULAR_ENDINGS.items():
        if suffix := re.search(f"(?i){plural}$", head):
            return [head[: suffix.start()] + ending + of + rest for ending in endings]
    return []
