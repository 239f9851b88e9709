"""Extacy's own rolls: `/fatigue` and `/evade`."""

from bot.actions.base.action import Done, action
from bot.actions.base.finding import acting_character, id_list
from bot.actions.base.groups import find_several
from bot.actions.base.party import callers_characters
from bot.actions.base.table import Table
from bot.actions.characters.roster import save_new_state
from bot.actions.checks import calls, checks
from bot.actions.fight.consent import answer_hits
from bot.cards.card import Card
from bot.cards.log_wording import STATES
from bot.records import logged
from bot.records.characters import PARTY, Character
from bot.records.offers import Options, SameDice
from bot.rules.extacy.combat import EVADE
from bot.rules.extacy.hero import Hero
from bot.rules.refusal import Ask, Doubt, Refusal
from bot.rules.text.names import fold

GAME = "extacy"
FATIGUE_STAT = "Constitution"


def hero_of(character: Character) -> Hero:
    if not isinstance(character.sheet, Hero):
        raise Refusal(
            f"That is a rule of Extacy, and {character.name} is from {character.sheet.words.game}. "
            "Try `/check` or `/hp`."
        )
    return character.sheet


@action("extacy.fatigue")
def fatigue(
    table: Table, who: str | None, mod: str | None, score: str | None = None
) -> Card | Done:
    """Rolls one hero's fatigue check, or calls for one from several or from `party`.

    `score` replaces Constitution on a sheet without it.
    """
    if who is None and table.is_gm and not callers_characters(table, GAME):
        who = PARTY
    named = find_several(table, who, game=GAME) if who else [acting_character(table, None, GAME)]
    if len(named) == 1 and fold(who or "") != PARTY:
        return _roll_for_fatigue(table, named[0], mod, score)
    hero_of(named[0])  # refuses another game's character
    return calls.call(table, score or FATIGUE_STAT, mod, id_list(named), fatigue=True)


def _roll_for_fatigue(
    table: Table, character: Character, mod: str | None, score: str | None
) -> Done:
    """Rolls one hero's fatigue check, on `score` if that is given and else on Constitution."""
    hero = hero_of(character)
    table.require_control(character)
    if not score and FATIGUE_STAT not in hero.stats:
        question = f"{character.name} has no {FATIGUE_STAT}. Which score does the GM allow?"
        raise Ask(question, "score", hero.score_names())
    score = score or FATIGUE_STAT
    title = f"{character.name} rolls for fatigue"
    done = checks.roll_in_the_open(table, character, score, mod, title, fatigue=True)
    if done.same_dice:  # Same dice must run `/fatigue` again, and not a plain `/check`
        options: Options = {"score": score, "mod": mod, "who": character.id}
        done.same_dice = SameDice(action=fatigue.name, options=options)
    return done


@action("extacy.evade")
def evade(table: Table, mod: str | None, who: str | None, ask: bool | None) -> Done:
    """Rolls `/evade`, which answers any hits that wait for the character unless `mod` is given.

    `ask` rolls nothing and saves a setting: True to ask before each evade, False to evade unasked.
    """
    character = acting_character(table, who, GAME)
    hero = hero_of(character)
    if ask is not None:
        setting: logged.State = "asks" if ask else "evades"
        announcement = f"{character.name} is now {STATES[setting]}."
        return save_new_state(table, character.but(asks_to_evade=ask), setting, announcement)
    offers = table.store.open_offers(table.scene, "hits")
    waiting_hits = [offer for offer in offers if character.id in offer.terms.character_ids()]
    if waiting_hits and not mod:
        return answer_hits(table, waiting_hits[0].id, "evade")
    if waiting_hits:
        question = f"A hit waits for {character.name}, and only an evade with no `mod` answers it."
        table.confirm(Doubt.HIT_IS_WAITING, question, "Evade another danger")
    if not hero.evade_percent:
        raise Refusal(
            f"{character.name} has no Evade%. Add it with `/character edit`, as in `evade 20%`."
        )
    title = f"{character.name} tries to evade"
    return checks.roll_in_the_open(table, character, EVADE, mod, title)
