"""How a casting ends: with its check, or cut short."""

from collections.abc import Sequence

from bot.actions import checks
from bot.actions.table import Table
from bot.cards.card import Card
from bot.cards.checks import check_card
from bot.cards.health import rolled_line
from bot.cards.powers import aeps_line, cost, lost_aeps_line
from bot.cards.text import aside
from bot.records.characters import Character
from bot.records.log import Undoer
from bot.records.offers import PowerDice
from bot.rules.damage import read_damage
from bot.rules.fight import Casting
from bot.rules.lejendary.avatar import Avatar
from bot.rules.lejendary.powers import Power
from bot.rules.names import listed
from bot.rules.refusal import Refusal
from bot.rules.switches import switch_title

GAME = "lejendary"


def avatar_of(character: Character) -> Avatar:
    if not isinstance(character.sheet, Avatar):
        raise Refusal(
            f"{character.sheet.words.game} has no Merits, Powers or AEPs. "
            "Scores are raised by editing the sheet, with `/character edit`."
        )
    return character.sheet


def add_aeps(table: Table, caster: Character, amount: int) -> Character:
    avatar = avatar_of(caster)
    if avatar.aeps is None:
        return caster
    return table.store.characters.put(caster.but(sheet=avatar.with_aeps(avatar.aeps.plus(amount))))


def finish(table: Table, caster: Character, casting: Casting, notes: Sequence[str] = ()) -> Card:
    power = casting.power
    rolled = caster.sheet.check(casting.score, casting.modifier, table.roll, table.switches)
    checks.record(table, caster, rolled, Undoer.GM)
    after, buttons = [], []
    if not rolled.success:
        after.append(lost_aeps_line(power, refunded=table.switches.refund_aeps))
        caster = _refunded(table, caster, power)
    elif power.dice:
        dice = read_damage(power.dice).roll(table.roll)
        after.append(rolled_line("Dice, for the GM to apply", dice))
        terms = PowerDice(power=power, amount=max(dice.total, 0), targets=casting.targets)
        buttons = table.pending(terms)
    targets = [target.name for target in table.store.characters.those(casting.targets)]
    title = f"{caster.name} casts {power.name}" + (
        f" on {listed(targets, most=3)}" if targets else ""
    )
    after += [cost(power), aeps_line(caster, avatar_of(caster)), *map(aside, notes)]
    return check_card(title, rolled, *after, hidden=caster.npc).with_buttons(*buttons)


def cut_short(table: Table, caster: Character, power: Power, how: str) -> str:
    """Settles the AEPs of a casting that will have no check, and says what happened."""
    _refunded(table, caster, power)
    aeps = "The AEPs stay spent."
    if table.switches.refund_aeps:
        aeps = f"The AEPs come back (server switch: {switch_title('refund_aeps')})."
    table.log(f"{caster.name}'s {power.name} was {how}")
    return f"{caster.name}'s {power.name} is {how}. {aeps}"


def _refunded(table: Table, caster: Character, power: Power) -> Character:
    return add_aeps(table, caster, power.cost.aeps) if table.switches.refund_aeps else caster
