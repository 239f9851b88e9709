"""Cards for attacks."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.cards.card import Card, Tone
from bot.cards.checks import die_line, remarks, score_line, signed
from bot.cards.health import landed_lines, landing_lines, status, takes
from bot.cards.text import as_many_as_fit, aside, first_that_fits, lines, plain, short_name
from bot.records.characters import Character
from bot.rules.games import GAMES
from bot.rules.names import counted
from bot.rules.outcomes import Attack, Landing


@dataclass(frozen=True)
class Strike:
    """One attacker's attack, with both sides as it left them."""

    attacker: Character
    attack: Attack
    target: Character | None
    notes: Sequence[str] = ()
    landing: Landing | None = None
    applied: bool = True
    rounds_lost: int = 0

    @property
    def taken(self) -> int:
        """By the target."""
        return self.landing.taken if self.landing and self.attack.hit else 0


def attack_card(
    name: str, strikes: Sequence[Strike], say: str | None, notes: Sequence[str]
) -> Card:
    """`name` is the attacker's, or the group's."""
    target = strikes[-1].target
    quoted = say and aside(f"“{' '.join(say.split())}”")
    # What is irregular for one of a group is so for all, and is said once.
    irregular = dict.fromkeys(n.replace(s.attacker.name, name) for s in strikes for n in s.notes)
    opening, closing = lines(quoted, _terms(strikes[0])), lines(*map(aside, [*irregular, *notes]))
    if len(strikes) == 1:
        text = lines(opening, _in_full(strikes[0]), closing)
    else:
        total = sum(strike.taken for strike in strikes)
        applied = total and all(strike.applied for strike in strikes)
        end = f"In all, {takes(target, total)}" if target and applied else ""
        blocks = lines(*(f"**{plain(s.attacker.name)}** · {_in_full(s)}" for s in strikes))
        brief = as_many_as_fit([_in_brief(strike) for strike in strikes], 2_300)
        text = first_that_fits(lines(opening, body, end, closing) for body in (blocks, brief))
    hit = any(strike.attack.hit for strike in strikes)
    title = f"{name} attacks {target.name}" if target else f"{name} attacks"
    return Card(title, text, Tone.GOOD if hit else Tone.BAD)


def _terms(strike: Strike) -> str:
    check = strike.attack.check
    score = signed(check.modifier) if strike.attacker.npc else score_line(check, hidden=False)
    return " · ".join(filter(None, [plain(strike.attack.weapon), score]))


def _in_full(strike: Strike) -> str:
    attack, hidden = strike.attack, strike.attacker.npc
    return lines(
        f"{die_line(attack.check, hidden=hidden)}: **{attack.verdict}**",
        remarks(attack.check, hidden=hidden),
        _consequence(strike),
    )


def _consequence(strike: Strike) -> str:
    target, landing = strike.target, strike.landing
    if strike.rounds_lost:
        weapon = plain(strike.attack.weapon or "The weapon")
        rounds = counted(strike.rounds_lost, "round")
        return f"d3 = **{strike.rounds_lost}**: {weapon} is lost for {rounds}"
    if landing is None:
        return ""
    if strike.attack.self_hit:
        return landed_lines(strike.attacker, landing)
    if target is None:
        return landing_lines(GAMES[strike.attacker.sheet.game].blank, landing, hidden=False)
    if strike.applied:
        return landed_lines(target, landing)
    working = landing_lines(target.sheet, landing, hidden=False)
    return lines(working, f"{plain(target.name)} would take **{landing.taken}**")


def _in_brief(strike: Strike) -> str:
    name = plain(short_name(strike.attacker.name, 12))
    outcome = strike.attack.verdict.split(":")[0].split(",")[0]
    if strike.landing:
        outcome += ", evaded" if strike.landing.evasion.evaded else f", {strike.landing.taken}"
    return (
        f"{name} [{strike.attack.check.natural}] {outcome}{', fumble' * bool(strike.rounds_lost)}"
    )


def landings_card(title: str, landings: Sequence[tuple[Character, Landing]], *before: str) -> Card:
    """Each character is as its landing left it."""
    full = "\n\n".join(landed_lines(character, landing) for character, landing in landings)
    latest = {character.id: character for character, _ in landings}.values()
    brief = lines(
        f"In all: **{sum(landing.taken for _, landing in landings)}**",
        as_many_as_fit([status(character) for character in latest], 2_500),
    )
    return Card(title, first_that_fits(lines(*before, body) for body in (full, brief)))
