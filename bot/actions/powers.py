"""Lejendary's `/cast`, `/powers` and `/aep`, and the GM's rulings on a casting."""

from bot.actions import casting, checks, clock
from bot.actions.actors import who_acts
from bot.actions.casting import GAME, add_aeps, avatar_of
from bot.actions.finding import acting, is_here, known, present, several
from bot.actions.health import harm, heal, numbers
from bot.actions.pools import pools_card, read_change, whose_pools
from bot.actions.sheets import looked_up
from bot.actions.table import STALE, Table
from bot.cards.attacks import landings_card
from bot.cards.card import Card
from bot.cards.checks import check_card
from bot.cards.health import status
from bot.cards.powers import begun_card, powers_card
from bot.cards.text import as_many_as_fit, plain, receipt
from bot.records.characters import NOBODY, Character
from bot.records.log import Undoer
from bot.records.offers import Interruption, PowerDice
from bot.rules.damage import Damage
from bot.rules.fight import Casting, Fight
from bot.rules.games import GAMES
from bot.rules.lejendary.powers import with_inscription
from bot.rules.names import fold, listed
from bot.rules.outcomes import Hit, Modifier, read_modifier
from bot.rules.refusal import Ask, Refusal


def cast(
    table: Table,
    power: str,
    target: str | None,
    mod: str | None,
    who: str | None,
    score: str | None = None,
) -> Card:
    """`score` stands in for an Ability that the caster lacks."""
    caster, *others = who_acts(table, who, GAME)
    if others:
        raise Ask("Which of them casts it?", "who", [c.name for c in (caster, *others)])
    avatar = avatar_of(caster)
    chosen = avatar.power(power, "power")
    if not avatar.can_cast(chosen):
        raise Refusal(
            f"{chosen.name} is not on a Memory Tablet. Use `/powers inscribe:{chosen.name}`."
        )
    if (left := avatar.aeps.current if avatar.aeps else 0) < chosen.cost.aeps:
        raise Refusal(
            f"{chosen.name} costs {chosen.cost.aeps} AEPs, and {caster.name} has {left}. "
            "They come back with `/aep`."
        )
    targets = (
        present(several(table, target, "target", GAME))[0]
        if target and fold(target) != NOBODY
        else []
    )
    fight = clock.fight_of(table, caster)
    begun = Casting(
        power=chosen,
        score=avatar.score(score or chosen.ability),
        modifier=read_modifier(mod),
        targets=tuple(target.id for target in targets),
        last_count=(fight.tick if fight else 0) + chosen.cost.counts - 1,
    )
    notes = clock.take_turn(table, caster)
    caster = add_aeps(table, caster, -chosen.cost.aeps)
    table.log(f"{caster.name} cast {chosen.name} for {chosen.cost.aeps} AEPs")
    fight = clock.fight_of(table, caster)
    if fight is None or begun.last_count == fight.tick:
        return casting.finish(table, caster, begun, notes)
    table.store.fights.put(fight.with_casting(caster.id, begun))
    return begun_card(caster, avatar_of(caster), begun, GAMES[GAME].time(begun.last_count), notes)


def apply_power(table: Table, offer: str, way: str, target: str | None = None) -> Card:
    table.require_gm("apply a Power's dice")
    dice = table.claim(offer, PowerDice)
    targets = table.store.characters.those(dice.targets)
    if target:
        targets = several(table, target, "target", GAME)
    if not targets:
        here = [c.name for c in known(table, in_play=True) if is_here(table, c) and c.game == GAME]
        raise Ask(f"Whom does {dice.power.name} reach?", "target", here)
    names = listed([character.name for character in targets], most=30)
    if way == "heal":
        healed = [heal(table, character, dice.amount) for character in targets]
        table.log(
            f"{dice.power.name} healed {names} by {dice.amount}", ", ".join(map(numbers, healed))
        )
        return Card(
            f"{dice.power.name} heals {dice.amount}", as_many_as_fit(list(map(status, healed)))
        )
    hit = Hit(damage=Damage((), dice.amount), ignores_armor=way == "pierce")
    landings = [(c, c.sheet.take(hit, table.roll, table.switches)) for c in targets]
    landings = [(harm(table, c, landing.taken), landing) for c, landing in landings]
    table.log(f"{dice.power.name} harmed {names}", ", ".join(numbers(c) for c, _ in landings))
    return landings_card(
        f"{dice.power.name} strikes{', ignoring armor' * hit.ignores_armor}", landings
    )


def _under_way(fight: Fight | None, caster: str, last_count: int | None) -> tuple[Fight, Casting]:
    combatant = fight and fight.get(caster)
    if not (fight and combatant and combatant.casting) or last_count not in (
        None,
        combatant.casting.last_count,
    ):
        raise Refusal("That casting is not under way any more. Nothing changed.")
    return fight, combatant.casting


def interrupt(table: Table, offer: str, way: str) -> Card:
    table.require_gm("rule on an interruption")
    terms = table.claim(offer, Interruption)
    fight, begun = _under_way(table.fight, terms.caster, terms.last_count)
    if fight.id != terms.fight:
        raise Refusal(STALE)
    caster, held = table.character(terms.caster), None
    if way == "check":
        held = caster.sheet.check(
            caster.sheet.score("Health"), Modifier(), table.roll, table.switches
        )
        checks.record(table, caster, held, Undoer.GM)
    if held and held.success:
        outcome = f"{begun.power.name} goes on."
    else:
        table.store.fights.put(fight.with_casting(caster.id, None))
        outcome = casting.cut_short(table, caster, begun.power, "interrupted")
    if held is None:
        return Card("", plain(outcome))
    return check_card(f"{caster.name} checks Health", held, plain(outcome), hidden=caster.npc)


def cancel(table: Table, who: str | None) -> Card:
    return _cancel(table, acting(table, who, GAME), None)


def cancel_pressed(table: Table, caster: str, last_count: str) -> Card:
    table.spent_button = True
    return _cancel(table, table.character(caster), int(last_count))


def _cancel(table: Table, caster: Character, last_count: int | None) -> Card:
    table.require_control(caster)
    fight, begun = _under_way(table.fight, caster.id, last_count)
    table.store.fights.put(fight.with_casting(caster.id, None))
    return Card("", plain(casting.cut_short(table, caster, begun.power, "cancelled")))


def powers(table: Table, who: str | None, inscribe: str | None, erase: str | None) -> Card:
    character = looked_up(table, who, GAME)
    if inscribe is None and erase is None:
        return turn_page(table, character.id, "1")
    table.require_control(character)
    avatar = avatar_of(character)
    added = avatar.power(inscribe, "inscribe") if inscribe else None
    erased = avatar.power(erase, "erase") if erase else None
    changed = with_inscription(avatar.powers, avatar.tablets, added, erased)
    table.store.characters.put(character.but(sheet=avatar.but(powers=changed)))
    deeds = [
        f"{verb} {power.name}"
        for verb, power in (("erases", erased), ("inscribes", added))
        if power
    ]
    table.log_edit(character, f"{character.name} {listed(deeds)}")
    return receipt(f"{character.name} {listed(deeds)}.", private=character.npc)


def turn_page(table: Table, character: str, page: str) -> Card:
    shown = table.character(character)
    if shown.npc:
        table.require_gm("see an NPC's Powers")
    return powers_card(shown, avatar_of(shown), int(page)).in_place_of(table.caller.message)


def aep(table: Table, change: str, who: str | None) -> Card:
    characters, left_out = whose_pools(table, who, GAME)
    pools = [(c, pool) for c in characters if (pool := avatar_of(c).aeps)]
    if not pools:
        raise Refusal("AEPs come from Speed. Add it with `/character edit stats:speed 10`.")
    step = read_change(table, change)
    changed = []
    for character, pool in pools:
        now = pool.at(max(step.apply(pool).current, 0))
        changed.append((add_aeps(table, character, now.current - pool.current), pool, now))
    return pools_card(table, "AEP", step, changed, left_out)
