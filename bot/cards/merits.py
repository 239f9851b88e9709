"""Cards for Merits."""

from collections.abc import Sequence
from itertools import groupby

from bot.cards.card import Card, Tone, Verb, button
from bot.cards.sheets import merits_line
from bot.cards.text import as_many_as_fit, aside, lines, paged, plain
from bot.records.characters import Character, LedgerLine
from bot.rules.lejendary.merits import Purchase
from bot.rules.names import listed


def award_card(
    title: str, awards: Sequence[tuple[Character, LedgerLine]], reason: str, away: Sequence[str]
) -> Card:
    rows = [
        f"**{plain(avatar.name)}** {line.general + line.specific:+} · {merits_line(avatar.merits)}"
        for avatar, line in awards
    ]
    left_out = plain(f"Left out, away: {listed(away)}") if away else ""
    text = lines(plain(reason), as_many_as_fit(rows, 2_000), left_out)
    return Card(title, text, Tone.GOOD)


def purchase_card(avatar: Character, purchase: Purchase, line: LedgerLine) -> Card:
    runs = [(price, len(list(points))) for price, points in groupby(purchase.prices)]
    working = " + ".join(f"{n} × {price}" if n > 1 else str(price) for price, n in runs)
    paid = line.specific and f"Paid with {-line.specific} specific and {-line.general} general."
    text = lines(
        f"**{plain(purchase.what)}**",
        f"Price: {working} = {purchase.price}" if len(purchase.prices) > 1 else f"Price: {working}",
        paid or None,
        merits_line(avatar.merits),
        purchase.note and aside(purchase.note),
    )
    return Card(f"{avatar.name} spends Merits", text, Tone.GOOD)


def ledger_card(avatar: Character, ledger: Sequence[LedgerLine], page: int) -> Card:
    text = lines(merits_line(avatar.merits), None if ledger else "Nothing has been awarded yet.")
    card = Card(f"{avatar.name}'s Merits", text, private=True)
    rows = [_ledger_row(line) for line in reversed(ledger)]
    return paged(card, rows, page, lambda label, to: button(label, Verb.LEDGER, avatar.id, to))


def _ledger_row(line: LedgerLine) -> str:
    amounts = [f"**{line.general:+}**"] * bool(line.general or not line.specific)
    amounts += [f"**{line.specific:+}** for {plain(line.ability or '')}"] * bool(line.specific)
    return " · ".join(filter(None, [f"{line.at:%Y-%m-%d}", ", ".join(amounts), plain(line.reason)]))
