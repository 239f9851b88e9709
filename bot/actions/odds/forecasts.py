"""`/forecast`: a fight played many times over, for the GM alone."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from bot.actions.base.action import Done, InChannel, InWorker, action
from bot.actions.base.battles import battle_of, characters_of
from bot.actions.base.presence import (
    leave_out_away_and_dead,
    left_out_line,
    require_game,
    require_living,
)
from bot.actions.base.table import Table
from bot.actions.fight import fights
from bot.actions.fight.encounters import (
    AS_THEY_ARE,
    Entrant,
    HowMany,
    ask_about_unfit_npcs,
    new_copies,
    read_encounter,
    read_party,
)
from bot.actions.fight.scenes import ask_before_moving
from bot.actions.odds import calculations
from bot.actions.odds.calculations import FORECAST_SECONDS, Encounter
from bot.actions.odds.odds import in_a_worker
from bot.cards.card import Button, Tone, Verb, button
from bot.cards.fights import BEGUN_ELSEWHERE
from bot.records.characters import PARTY, Character
from bot.records.offers import ForecastSetup
from bot.rules.battle.battle import Battle
from bot.rules.battle.fight import MAX_COMBATANTS, Combatant
from bot.rules.games import GAMES
from bot.rules.refusal import Doubt, Refusal
from bot.rules.text.wording import listed


@action("forecasts.forecast")
def forecast(
    table: Table, foe: str | None, who: str | None, bring_as: str | None = None
) -> InWorker:
    """Forecasts a fight of `who`, or the party, against `foe`. With no `foe`, it is this fight.

    `bring_as` is the GM's answer to the question about foes who are down or in another fight.
    """
    table.require_gm("forecast a fight")
    table.rolls_sheet_dice = False  # dice on a sheet, as in `Health 3d6`, are rolled in each trial
    table.confirmed.add(Doubt.IN_ANOTHER_FIGHT)  # a forecast moves nobody, so need not ask
    if foe is None:
        if who or not table.fight:
            raise Refusal("Name the foes, as in `foe:Goblin x3, Dire Wolf`, or ask during a fight.")
        battle = battle_of(table, table.fight)
        names = {id_: character.name for id_, character in characters_of(table, battle).items()}
        return _forecast_in_a_worker(Encounter("The rest of this fight", battle, names))
    return _forecast_from_setup(table, _read_setup(table, foe, who or PARTY, bring_as))


def _read_setup(table: Table, foe: str, who: str, bring_as: str | None) -> ForecastSetup:
    """Reads the typed lists of both sides.

    If a foe is down, the GM is asked whether to use a fresh copy, and `bring_as` is the answer.
    """
    foe_groups = read_encounter(table, foe)
    if any(foe_group.character.sheet.down for foe_group in foe_groups):
        foe_groups = ask_about_unfit_npcs(table, foe_groups, bring_as)
    members, allies = read_party(table, who, foe_groups)
    # `party` brings its companions along, so drop any that was named as a foe.
    named_as_foes = [group.character for group in foe_groups if group.comes_in_person]
    members = [c for c in members if not (c.companion and c in named_as_foes)]
    members = leave_out_away_and_dead(table, members)
    return ForecastSetup(
        foes=_ids_and_counts(foe_groups),
        party=tuple(member.id for member in members),
        left_out=tuple(character.id for character in table.left_out),
        allies=_ids_and_counts(allies),
        itself=foe_groups[0].comes_in_person,  # True for `Troll`, and False for `Troll x1`
    )


def _ids_and_counts(groups: Sequence[Entrant]) -> tuple[tuple[str, HowMany], ...]:
    """Turns `Troll, Orc x3, Rat x1d4` into each one's id, paired with None, 3 and `"1d4"`."""
    return tuple((group.character.id, group.dice or group.number) for group in groups)


def _load_entrants(table: Table, stored: Iterable[tuple[str, HowMany]]) -> list[Entrant]:
    """Loads the (character id, count) pairs that a `ForecastSetup` has stored."""
    return [Entrant.of(table.character(who), count) for who, count in stored]


def _load_sides(table: Table, setup: ForecastSetup) -> tuple[list[Character], list[Entrant]]:
    """Returns the party's characters and the groups of foes, or refuses sides that cannot fight."""
    table.require_gm("forecast a fight")
    table.left_out = table.store.characters.with_ids(setup.left_out)
    members = leave_out_away_and_dead(table, [table.character(who) for who in setup.party])
    require_living(members)
    everyone = members + [table.character(who) for who, _ in (*setup.foes, *setup.allies)]
    require_game(everyone[0].game, everyone)
    foe_groups = _load_entrants(table, setup.foes)
    _require_valid_foes(foe_groups, members)
    if setup.itself:  # the GM typed `Troll` and not `Troll x1`, so any wounds that it has count
        foe_groups = _wounded_npc_and_copies(foe_groups[0]) + foe_groups[1:]
    return members, foe_groups


def _wounded_npc_and_copies(group: Entrant) -> list[Entrant]:
    """Splits `Troll x3` into the wounded troll itself and two fresh copies.

    The group stays whole if it has no copies, or if play has not changed the NPC.
    """
    npc = group.character
    if not group.number or npc.sheet == npc.sheet_for_a_copy():
        return [group]
    return [Entrant(npc, number=None), Entrant(npc, number=group.number - 1)]


def _require_valid_foes(foe_groups: Sequence[Entrant], members: Sequence[Character]) -> None:
    """Refuses a foe that is a copy, one of the party's `members`, or a player's character."""
    # The refusals are in order of priority, so each check covers every foe before the next begins.
    foes = [group.character for group in foe_groups]
    for foe in foes:
        if foe.is_a_copy:
            raise Refusal(f"{foe.name} is in the fight here. Leave out `foe` to forecast that.")
    for group in foe_groups:
        foe = group.character
        if group.comes_in_person and foe in members:
            raise Refusal(f"{foe.name} cannot be on both sides. For a copy, write `{foe.name} x1`.")
    for foe in foes:
        if not foe.npc:
            raise Refusal(f"{foe.name} is a player's character. Foes are NPCs.")


def _forecast_from_setup(table: Table, setup: ForecastSetup) -> InWorker:
    """Builds the battle that `setup` describes and its card's buttons, and has it forecast."""
    party, foe_groups = _load_sides(table, setup)
    encounter = _encounter_of(table, party, _load_entrants(table, setup.allies), foe_groups)
    fits_another_foe = len(encounter.battle.sheets) < MAX_COMBATANTS
    encounter = encounter._replace(
        title=_title(table, setup, foe_groups),
        buttons=_buttons(table, setup, party, fits_another_foe=fits_another_foe),
        replaces=table.caller.pressed_message_id,
        note=left_out_line(table.left_out),
    )
    return _forecast_in_a_worker(encounter)


def _title(table: Table, setup: ForecastSetup, foe_groups: Sequence[Entrant]) -> str:
    """Returns a title such as `Against Troll x3, with one Troll as it is now`."""
    foes = listed([_name_with_count(table.character(who), number) for who, number in setup.foes])
    # A wounded first foe is loaded as a group of its own, ahead of its fresh copies.
    if len(foe_groups) > len(setup.foes):
        return f"Against {foes}, with one {foe_groups[0].character.name} as it is now"
    return f"Against {foes}"


def _encounter_of(
    table: Table, members: Sequence[Character], allies: list[Entrant], foes: list[Entrant]
) -> Encounter:
    """Returns an untitled encounter of the party and its allies against the foes, all unsaved."""
    characters = list(members)
    combatants = [Combatant(id=member.id, side=member.id) for member in members]

    # For `Goblin x1d4` all four goblins are made, and each trial rolls for how many of them come.
    rolled_counts = []  # (dice, the ids of the copies)
    for groups, are_foes in ((allies, False), (foes, True)):
        for group in groups:
            fighters = [group.character] if group.comes_in_person else new_copies(table, group)
            side = f"{group.character.id} {'foes' if are_foes else 'allies'}"  # one for each group
            characters += fighters
            combatants += [Combatant(id=c.id, side=side, foe=are_foes) for c in fighters]
            if group.dice:
                rolled_counts.append((group.dice_for_how_many, [c.id for c in fighters]))

    game = characters[0].game
    fight = fights.new_fight(table, game).joined_by(combatants)
    sheets = {character.id: character.sheet for character in characters}
    battle = Battle(fight, sheets, table.switches, GAMES[game].initiative)
    return Encounter("", battle, {c.id: c.name for c in characters}, rolled_counts)


def _buttons(
    table: Table, setup: ForecastSetup, members: Sequence[Character], *, fits_another_foe: bool
) -> list[Button]:
    """Offers to start the fight, or to forecast it with one more or one fewer of its first foe."""
    offer = table.save_offer(setup)
    _, count = setup.foes[0]
    buttons = []
    if not isinstance(count, str):  # dice, as in `Goblin x1d4`, cannot go up or down by one
        number = count or 1
        if fits_another_foe:
            buttons.append(button("One more", Verb.FORECAST, offer, number + 1))
        if number > 1:
            buttons.append(button("One fewer", Verb.FORECAST, offer, number - 1))
    if _channel_to_start_in(table, members):
        buttons.append(button("Start", Verb.START_FORECAST, offer, tone=Tone.PLAIN))
    return buttons


def _name_with_count(foe: Character, number: HowMany) -> str:
    return f"{foe.name} x{number}" if number else foe.name


def _forecast_in_a_worker(encounter: Encounter) -> InWorker:
    """Returns two jobs: a quick, rough forecast, and a full one whose card then replaces it."""
    for are_foes, side_name in ((False, "the party"), (True, "the foes")):
        if not encounter.battle.standing(foes=are_foes):
            raise Refusal(f"None of {side_name} is standing, so there is nothing to forecast.")
    quick = partial(calculations.forecast, encounter, first_look=True)
    full = partial(calculations.forecast, encounter, first_look=False)
    quick_job = in_a_worker(quick, FORECAST_SECONDS).job
    full_job = in_a_worker(full, FORECAST_SECONDS).job
    return InWorker(quick_job, slower_job=full_job)


@action("forecasts.with_number")
def with_number(table: Table, offer: str, number: int) -> InWorker:
    """Runs a forecast again, with `number` of its first foe."""
    setup = table.terms_of(offer, ForecastSetup)
    (first_foe_id, _), *other_foes = setup.foes
    # If the GM typed `Troll` and not `Troll x1`, going back to one means the NPC and not a copy.
    count = None if setup.itself and number == 1 else number
    return _forecast_from_setup(table, setup.but(foes=((first_foe_id, count), *other_foes)))


def _channel_to_start_in(table: Table, members: Sequence[Character]) -> int | None:
    """Returns the channel in which to start a fight of these characters, or None if it is unclear.

    That is this channel or thread if any of them plays here, and else the one channel where they
    all play.
    """
    seats = {member.seat for member in members if member.owner}
    if table.caller.seat in seats:
        return table.scene
    return seats.pop() if len(seats) == 1 else None


@action("forecasts.start")
def start(table: Table, offer: str, bring_as: str | None = None) -> Done | InChannel:
    """Starts the fight that was forecast, in the channel where the party sits.

    `bring_as` is the GM's answer to the question about foes who are down or in another fight.
    """
    setup = table.terms_of(offer, ForecastSetup)
    members, foe_groups = _load_sides(table, setup)
    channel = _channel_to_start_in(table, members)
    if channel is None:
        raise Refusal("They no longer sit in one channel. Use `/fight start` where they play.")

    fight_under_way = table.store.fights.get(channel)
    if fight_under_way and channel != table.scene:
        raise Refusal("A fight is under way where the party sits. End it there first.")

    # Any question must be asked now, in the channel where the GM is.
    ask_about_unfit_npcs(table, foe_groups, bring_as)
    if not fight_under_way:  # or else `begin` refuses
        ask_before_moving(table, members)
    begin = partial(_begin, offer=offer, bring_as=bring_as or AS_THEY_ARE)
    if channel == table.scene:
        return begin(table)
    return InChannel(channel, lambda table_there: replace(begin(table_there), card=BEGUN_ELSEWHERE))


def _begin(table: Table, offer: str, bring_as: str) -> Done:
    """Begins a forecast's fight. `bring_as` says whether a fallen foe comes as a fresh copy."""
    setup = table.use_up_offer(offer, ForecastSetup)
    members, foe_groups = _load_sides(table, setup)
    foe_groups = ask_about_unfit_npcs(table, foe_groups, bring_as)  # answered, so it does not ask
    fight = fights.new_fight(table, members[0].game)
    return fights.begin(
        table, fight, members, foe_groups, allies=_load_entrants(table, setup.allies)
    )
