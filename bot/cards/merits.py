"""Cards for Merits."""

from collections.abc import Sequence
from itertools import groupby

from bot.cards.card import Card, Choice, Tone, Verb, select
from bot.cards.sheets import merits_line
from bot.cards.text import as_many_as_fit, date_markup, escaped, joined, lines, paged
from bot.records.ledger import LedgerLine
from bot.records.redaction import Seen
from bot.rules.lejendary.merits import Advance, Purchase
from bot.rules.text.wording import listed


def award_card(
    title: str,
    awards: Sequence[tuple[Seen, LedgerLine]],
    reason: str,
    away: Sequence[Seen],
    can_advance: Sequence[Seen],
) -> Card:
    """Returns the card for an award of Merits.

    `awards` pairs each Avatar with its new ledger line. Those `away` got nothing.
    """
    rows = [
        f"**{escaped(avatar.name)}** {line.amount:+} · {merits_line(avatar.merits)}"
        for avatar, line in awards
    ]
    left_out = escaped(f"Left out, away: {listed([c.name for c in away])}") if away else ""
    names = listed([c.name for c in can_advance])
    afford = escaped(f"Can now afford an advance: {names}") if can_advance else ""
    text = lines(escaped(reason), as_many_as_fit(rows, 2_000), left_out, afford)
    return Card(title, text, Tone.GOOD)


def advances_card(avatars: Sequence[tuple[Seen, Sequence[Advance]]]) -> Card:
    """Lists what each Avatar can afford, with a select for buying a point of a score."""
    blocks, selects = [], []
    tip = ""
    for avatar, advances in avatars:
        rows = [f"{escaped(advance.what)}: **{advance.price}**" for advance in advances]
        head = f"**{escaped(avatar.name)}** · {merits_line(avatar.merits)}"
        body = as_many_as_fit(rows, 3_000 // len(avatars))
        blocks.append(lines(head, body or "Nothing just now."))
        points = _points_to_buy(advances)
        if points:
            selects.append(select(f"Buy a point for {avatar.name}", points, Verb.BUY, avatar.id))
        if any(advance.score is None for advance in advances):  # a new Ability or Power
            tip = "`/merits learn` buys something new."
    text = lines("\n\n".join(blocks), tip)
    return Card("What Merits can buy now", text, private=True, selects=selects)


def _points_to_buy(advances: Sequence[Advance]) -> list[Choice]:
    """Returns a choice for each advance that raises a score. The others teach something new."""
    choices = []
    for advance in advances:
        if advance.score:
            score, value_now = advance.score
            choices.append(
                Choice(advance.what, f"{score}|{value_now:g}", f"{advance.price} Merits")
            )
    return choices


def purchase_card(avatar: Seen, purchase: Purchase, line: LedgerLine) -> Card:
    """Returns the card for Merits spent. `line` is the payment, so its amounts are negative."""
    # Equal prices in a row are shown together, as in `2 × 100 + 150`.
    runs = [(price, len(list(points))) for price, points in groupby(purchase.prices)]
    working = " + ".join(f"{n} × {price}" if n > 1 else str(price) for price, n in runs)
    paid = f"Paid with {-line.specific} specific and {-line.general} general."
    text = lines(
        f"**{escaped(purchase.what)}**",
        f"Price: {working} = {purchase.price}" if len(purchase.prices) > 1 else f"Price: {working}",
        paid if line.specific else "",
        merits_line(avatar.merits),
    )
    return Card(f"{avatar.name} spends Merits", text, Tone.GOOD)


def ledger_card(avatar: Seen, ledger: Sequence[LedgerLine], page: int) -> Card:
    text = lines(merits_line(avatar.merits), None if ledger else "Nothing has been awarded yet.")
    card = Card(f"{avatar.name}'s Merits", text, private=True)
    rows = [_ledger_row(line) for line in reversed(ledger)]
    return paged(card, rows, page, Verb.LEDGER, avatar.id)


def _ledger_row(line: LedgerLine) -> str:
    """Formats a ledger line, as in `<date> · **+100**, **+20** for Stealth · the vault`.

    `general` Merits buy anything, and `specific` ones only the line's Ability.
    """
    amounts = f"**{line.general:+}**"
    if line.specific:
        specific = f"**{line.specific:+}** for {escaped(line.ability or '')}"
        amounts = f"{amounts}, {specific}" if line.general else specific
    return joined(" · ", date_markup(line.at.timestamp()), amounts, escaped(line.reason))
