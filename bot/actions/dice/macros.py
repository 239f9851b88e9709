"""A player's named rolls."""

from bot.actions.base.action import READING, Done, action
from bot.actions.base.table import Table
from bot.cards.card import Card
from bot.cards.rolls import macros_card
from bot.cards.text import receipt_card
from bot.records import logged
from bot.records.log import Undoer
from bot.records.settings import Macro
from bot.rules.dice.grammar import NotNotation, parse
from bot.rules.dice.macros import macro_name, split_name_and_addition, with_addition
from bot.rules.refusal import Ask, Refusal, offering_spellings_for
from bot.rules.text.names import fold, hint, matching, near_misses, pick, which_one_question
from bot.rules.text.wording import listed, quote


def callers_macros(table: Table) -> dict[str, Macro]:
    return {macro.name: macro for macro in table.store.macros.all(owner=table.caller.user)}


def expand(table: Table, typed: str) -> str:
    """Returns `typed` as dice notation, expanding a macro's name if it starts with one."""
    with offering_spellings_for(option="dice"):
        try:
            parse(typed)
        except NotNotation as parse_error:
            return _notation_of_macro(table, typed, parse_error)
    return typed


def _notation_of_macro(table: Table, typed: str, parse_error: NotNotation) -> str:
    """Turns `sword+2` into `1d8 + 2 # sword`, if the caller's macro `sword` is `d8`.

    If the name fits several macros or only resembles some, it asks which. If it resembles none, it
    raises `parse_error`, which came from reading `typed` as dice.
    """
    macros = callers_macros(table)
    name, addition = split_name_and_addition(typed, macros)
    candidates = matching(name, {fold(macro): macro for macro in macros})
    if len(candidates) == 1:
        return with_addition(candidates[0], macros[candidates[0]].dice, addition)
    if candidates:
        question = str(which_one_question(name, candidates, option="dice"))
    else:
        candidates = near_misses(name, macros)
        if not candidates:
            raise parse_error
        question = f"{parse_error.why} Or did you mean your macro {listed(candidates, 'or')}?"
    raise Ask(question, option="dice", answers={macro: macro + addition for macro in candidates})


@action("macros.save")
def save(table: Table, name: str, dice: str) -> Done:
    macro = Macro(owner=table.caller.user, name=macro_name(name), dice=dice.strip())
    with offering_spellings_for(option="dice"):
        parse(macro.dice)
    replaced = table.store.macros.stored_under_key_of(macro)
    table.store.macros.put(macro)
    was = f" It was {quote(replaced.dice)}; `/undo` brings that back." if replaced else ""
    card = receipt_card(
        f"Saved {macro.name} as {quote(macro.dice)}. Use its name in `/roll`.{was}", private=True
    )
    return Done(card, [logged.MacroSaved(name=macro.name)], Undoer.SELF, personal=True)


@action("macros.show_list", READING)
def show_list(table: Table, page: int = 1) -> Card:
    return macros_card(list(callers_macros(table).values()), page).in_place_of(
        table.caller.pressed_message_id
    )


@action("macros.delete")
def delete(table: Table, name: str) -> Done:
    macros = callers_macros(table)
    found = pick(name, macros, "name")
    if found is None:
        raise Refusal(f"You have no macro {quote(name)}.{hint(name, list(macros))}")
    table.store.macros.remove(macros[found])
    card = receipt_card(f"Deleted {found}. `/undo` brings it back.", private=True)
    return Done(card, [logged.MacroDeleted(name=found)], Undoer.SELF, personal=True)
