"""Cards for `/odds` and `/chances`."""

from collections.abc import Sequence
from fractions import Fraction

from bot.cards.card import Card, File
from bot.cards.chart import chart
from bot.cards.checks import score_with_modifiers, switch_note
from bot.cards.figures import percent, two_places
from bot.cards.rolls import needs
from bot.cards.text import as_many_as_fit, escaped, italic_note, joined, lines
from bot.rules.analysis.chances import ActionChances, Chances, PowerChances
from bot.rules.battle.fight import Casting
from bot.rules.dice.odds import Odds
from bot.rules.extacy.combat import EVADE
from bot.rules.outcomes import Modifier, Score
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.sheet import Sheet
from bot.rules.text.names import fold
from bot.rules.text.wording import listed, shorten

_MOST_CHARTS = 3
_NO_TARGET = "*From the attacker's sheet alone, before the target's defences.*"


def odds_card(all_odds: Sequence[Odds]) -> Card:
    charted = all_odds[:_MOST_CHARTS]
    summary = "; ".join(
        f"{_notation(odds)}, from {_range(odds)}, mean {two_places(odds.mean)}" for odds in charted
    )
    picture = File(
        "odds.png", chart(charted), f"Bar chart of the chance of each total of {summary}."
    )
    more = f"The chart shows the first {_MOST_CHARTS}." if len(all_odds) > _MOST_CHARTS else ""
    return Card("Odds", lines(as_many_as_fit(list(map(_figures, all_odds))), more), file=picture)


def _notation(odds: Odds) -> str:
    return shorten(odds.spec.notation, 60)


def _range(odds: Odds) -> str:
    return f"{odds.totals.min_outcome()} to {odds.totals.max_outcome()}"


def _figures(odds: Odds) -> str:
    """Gives a roll's mean and range and, if it has a comparison, its chance of success."""
    spec = odds.spec
    repeats = f", each of {spec.repeats} rolls" if spec.repeats > 1 else ""
    rows = [
        f"**{escaped(_notation(odds))}**{repeats}",
        f"Mean: **{two_places(odds.mean)}**",
        f"Range: {_range(odds)}",
    ]
    if spec.comparison:
        chance = odds.chance_of(spec.comparison)
        rows.append(f"Chance of {needs(spec.comparison)}: **{percent(chance)}**")
    if odds.is_truncated:
        rows.append("*Explosions have no top: the tail is cut where under 1 in a billion is left.*")
    return lines(*rows)


def check_chance_card(
    name: str, score: Score, modifier: Modifier, chance: Fraction, switches: Sequence[str]
) -> Card:
    """Returns the character `name`'s chance at a check. `switches` are those that affect it."""
    text = lines(
        score_with_modifiers(score, modifier),
        f"Success on a d{score.sides}: **{percent(chance)}**",
        *map(switch_note, switches),
    )
    return Card(f"{name}'s chances", text, private=True)


def attack_chances_card(
    title: str,
    attacker: Sheet,
    weapons: Sequence[Gear],
    modifier: Modifier,
    target: Sheet | None,
    action: ActionChances,
    switches: Sequence[str],
) -> Card:
    """Returns an attack's odds. With no `target`, they come from the attacker's sheet alone.

    `weapons` has an item for each attack, so it may repeat. `switches` names the server switches
    that affect the odds.
    """
    rows = []
    for weapon, chances in action.attacks.items():
        score, times = attacker.attack_score(weapon), weapons.count(weapon)
        repeats = f"x{times}" if times > 1 else ""
        name = joined(" ", escaped(weapon.name), weapon.dice, repeats)
        score_text = score_with_modifiers(
            score, attacker.modifier_for(score, modifier, weapon, target)
        )
        rows.append(lines(joined(" · ", name, score_text), _outcomes(chances)))

    effects = _effects_that_count(attacker, target, action)
    per_what = "per attack" if len(weapons) == 1 else f"from all {len(weapons)} attacks"
    text = lines(
        as_many_as_fit(rows, 3_000),
        f"Mean {attacker.words.damage.lower()} {per_what}: **{two_places(action.mean_damage)}**",
        _drop_line(action.chance_to_drop),
        escaped(f"With {listed(effects)}.") if effects else "",
        "" if target else _NO_TARGET,
        _unrolled_note(attacker, target),
        *map(switch_note, switches),
    )
    return Card(title, text, private=True)


def _effects_that_count(attacker: Sheet, target: Sheet | None, action: ActionChances) -> list[str]:
    """Names the effects that change an attack's damage, or the target's armor or evasion."""
    names = [effect.name for effect in attacker.effects if effect.damage]
    if target:
        can_evade = any(chances.evaded for chances in action.attacks.values())
        for effect in target.effects:
            modifies_evade_rolls = effect.modifies_roll_of(scores=[fold(EVADE)])
            if effect.armor or (can_evade and modifies_evade_rolls):
                names.append(effect.name)
    return names


def casting_chances_card(
    title: str, caster: Sheet, casting: Casting, target: Sheet | None, chances: PowerChances
) -> Card:
    """Returns a Power's odds. With no `target`, they come from the caster's sheet alone."""
    if casting.does is None:
        what = "of its dice"
    else:
        what = "healing" if casting.does == "heals" else "harm"
    defender = target if casting.harms else None  # a target's cover counts only against harm
    modifier = caster.modifier_for(casting.score, casting.modifier, target=defender)
    text = lines(
        joined(" ", escaped(casting.power), casting.dice, casting.does),
        score_with_modifiers(casting.score, modifier),
        f"Success: **{percent(chances.success)}**",
        f"Mean {what} per casting: **{two_places(chances.mean)}**" if casting.dice else "",
        _drop_line(chances.chance_to_drop),
        _NO_TARGET if casting.harms and not target else "",
        _unrolled_note(caster, target),
    )
    return Card(title, text, private=True)


def _drop_line(chance: Fraction | None) -> str:
    return "" if chance is None else f"Drops the target: **{percent(chance)}**"


def _unrolled_note(*sheets: Sheet | None) -> str:
    """Names the sheets' values that are still dice, as in `Health 3d6`, or returns ""."""
    names = [dice.name for sheet in sheets if sheet for dice in sheet.unrolled]
    return italic_note(f"Not rolled yet, so taken at the middle: {listed(names)}.") if names else ""


def _outcomes(chances: Chances) -> str:
    """Lists the chance of each outcome of one attack, leaving out those that cannot happen."""
    outcomes = {"Miss": chances.miss, "Evaded": chances.evaded, "Hit": chances.hit}
    special_rolls = {
        "critical": chances.critical,
        "fumble": chances.fumble,
        "self-hit": chances.self_hit,
    }
    return lines(
        *(f"{name}: **{percent(chance)}**" for name, chance in outcomes.items() if chance),
        "Among these: "
        + ", ".join(f"{name} {percent(p)}" for name, p in special_rolls.items() if p),
    )
