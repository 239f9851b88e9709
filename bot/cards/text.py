"""Escaping users' text, and keeping cards within Discord's size limits."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.cards.card import MAX_TEXT, Button, Card, Tone, Verb, button
from bot.rules.text.wording import shorten

_MARKUP = re.compile(
    r"(?P<link>https?://[^\s<>\[\]`|\\\"”]*[^\s<>\[\]`|\\\"”.,:;!?')])"
    r"|(?P<emoji><a?:\w{2,32}:[0-9]{1,20}>)"
    r"|[\\*_~|`<\[\]]"  # inline formatting
    r"|@(?=everyone|here)"
    r"|^[ \t]*(?:[#>-]|[0-9]+\.(?= ))",  # the start of a heading, quote or list
    re.MULTILINE,
)
_PAGE_LINES = 20
INDENT = "\u2003"  # an em space


def escaped(text: str, *, links: bool = True) -> str:
    """Escapes text so that Discord shows it as typed. Links and custom emoji still work.

    A link is put in angle brackets, to mark where it ends. `links=False` leaves it bare.
    """

    def escape(found: re.Match[str]) -> str:
        markup = found[0]
        if found["link"]:  # Discord does not show the angle brackets
            return f"<{markup}>" if links else markup
        if found["emoji"]:
            return markup
        # The backslash goes before the last character: `*` gives `\*`, and `12.` gives `12\.`.
        return f"{markup[:-1]}\\{markup[-1]}"

    return _MARKUP.sub(escape, text)


def short_name(name: str, limit: int) -> str:
    """Shortens a name in the middle, as in `Hobgob… 12`, since copies differ only at the end."""
    return name if len(name) <= limit else f"{name[: limit - 4]}…{name[-3:]}"


def date_markup(seconds: float) -> str:
    """Returns the markup with which Discord shows each reader that moment's date where they are."""
    return f"<t:{int(seconds)}:D>"


def italic_note(note: str) -> str:
    return f"*{escaped(note)}*"


def waiting_note(note: str) -> str:
    """Returns a line that is taken off its card once the card's buttons have been answered."""
    return f"⏳ {italic_note(note)}"


def without_waiting_notes(text: str) -> str:
    """Returns a card's text without any `waiting_note`."""
    return "\n".join(line for line in text.split("\n") if not line.startswith("⏳ *"))


def joined(separator: str, *parts: str | None) -> str:
    """Joins the parts that are not empty."""
    return separator.join(filter(None, parts))


def lines(*parts: str | None) -> str:
    return joined("\n", *parts)


def escaped_but_for_code(text: str) -> str:
    """Escapes text but keeps its `code` spans, which refusals use."""
    pieces = []
    for index, piece in enumerate(text.split("`")):
        is_code = index % 2 == 1
        pieces.append(f"`{piece or ' '}`" if is_code else escaped(piece))
    return "".join(pieces)


def refusal_card(message: str, buttons: Sequence[Button] = ()) -> Card:
    text = escaped_but_for_code(shorten(message, MAX_TEXT // 2))
    return Card("", text, Tone.WAITING, private=True, buttons=buttons)


def receipt_card(sentence: str, *, private: bool = False) -> Card:
    """Returns a card of one sentence, which confirms that something was done."""
    return Card("", escaped_but_for_code(sentence), private=private)


def as_many_as_fit(rows: Sequence[str], width: int = MAX_TEXT - 500, total: int = 0) -> str:
    """Joins the rows that fit in `width` characters. Any others become `…and 3 more.`

    If the caller has already left some rows out, `total` is how many there were in all.
    """
    shown = []
    length = 0
    for row in rows:
        length += len(row) + 1  # with its line break
        if length > width:
            break
        shown.append(row)
    left_out = (total or len(rows)) - len(shown)
    if left_out:
        shown.append(f"…and {left_out:,} more.")
    return "\n".join(shown)


def escaped_to_fit(rows: Sequence[str], width: int) -> str:
    """Escapes rows, but for their `code` spans, and joins as many as fit in `width` characters."""
    return as_many_as_fit([escaped_but_for_code(row) for row in rows], width)


def first_that_fits(versions: Iterable[str], width: int = MAX_TEXT) -> str:
    """Returns the first version that fits, or else the last. Pass the fullest first."""
    text = ""
    for text in versions:
        if len(text) <= width:
            break
    return text


def paged(
    card: Card,
    rows: Sequence[str],
    page: int,
    verb: Verb,
    *arguments: object,
    most: int = _PAGE_LINES,
) -> Card:
    """Splits `rows` into pages of at most `most` rows, and adds page number `page` to the card.

    `verb` and `arguments` make the ids of the Back and More buttons.
    """
    pages: list[list[str]] = [[]]
    for row in rows:
        last_page = pages[-1]
        text_with_row = card.text + "\n".join([*last_page, row])
        is_full = len(last_page) >= most or len(text_with_row) >= MAX_TEXT
        if last_page and is_full:
            pages.append([])
        pages[-1].append(row)
    page = min(page, len(pages))
    card = replace(card, text="\n".join([card.text, *pages[page - 1]]).strip())
    return on_page(card, page, len(pages), verb, *arguments)


def on_page(card: Card, page: int, pages: int, verb: Verb, *arguments: object) -> Card:
    """Marks a card as page `page` of `pages`, and adds Back and More.

    Each button's id has `verb`, the `arguments` and then the page that it leads to.
    """
    if pages == 1:
        return card
    buttons = []
    for label, destination in (("Back", page - 1), ("More", page + 1)):
        if 1 <= destination <= pages:
            buttons.append(button(label, verb, *arguments, destination))
    return replace(card, title=f"{card.title} ({page}/{pages})").with_buttons(*buttons)
