"""Same dice: a GM makes an undone action again, with other options and on the dice that it had."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.actions.base.action import ACTIONS, READING, Answer, Asked, Done, OpenForm, action
from bot.actions.base.table import Table
from bot.cards.card import Box, Form, Mark, Verb, control_id
from bot.cards.text import italic_note, receipt_card
from bot.records import logged
from bot.records.logged import LogEvent
from bot.records.offers import Call, OldDice, Options, SameDice, Terms, WaitingHits
from bot.rules.dice.record import RolledDie, merged_dice
from bot.rules.refusal import Refusal
from bot.rules.text.wording import listed

# The form's box for each option that can be corrected.
_BOX_OF_OPTION = {
    "power": "power", "score": "score", "target": "target", "on": "target",
    "weapon": "with", "item": "with", "mod": "mod",
}  # fmt: skip
_TARGET_OPTIONS = ("target", "on")
_CLEARABLE_OPTIONS = (*_TARGET_OPTIONS, "weapon", "mod")


def leave_for_undo(table: Table, same_dice: SameDice) -> None:
    """Arranges that undoing this action will offer a Same dice button, with the dice it rolled.

    The offer is not saved now. It goes only into the journal, from which an undo restores rows.
    """
    terms = same_dice.but(
        dice=table.roll.dice, player=table.acting_player_id, confirmed=frozenset(table.confirmed)
    )
    offer = table.unsaved_offer(terms)
    # An action that was itself made with Same dice reuses the id of the offer that it used up.
    # Otherwise its undo would bring back two offers.
    table.store.offers.leave_for_undo(offer.but(id=same_dice.replaces or offer.id))


def complete_offer_after_undo(table: Table, entry: int) -> None:
    """After an undo, completes the undone action's Same dice offer with other people's dice.

    A target's evade and the checks in a call are such dice. They are found in the offers that the
    undo has deleted. `entry` is the undone action's number in the log.
    """
    offers = table.store.offers
    deleted_terms, restored = [], []
    for key in offers.written_keys():  # the undo has either put each one back, or deleted it
        if offer := offers.get(key):
            restored.append(offer)
        elif deleted := offers.as_it_was(key):
            deleted_terms.append(deleted.terms)

    for offer in restored:
        if isinstance(offer.terms, SameDice):
            same_dice = _with_dice_from_offers(deleted_terms, offer.terms)
            if same_dice.dice:
                offers.put(offer.but(terms=same_dice.but(entry=entry)))
            else:  # nobody rolled, so there are no dice to offer
                offers.remove(offer)


def _with_dice_from_offers(removed: Sequence[Terms], undone: SameDice) -> SameDice:
    """Adds to the `undone` action the dice that others rolled in answer to it.

    They are held by the offers that its undo `removed`: a call, or hits that waited for a target.
    """
    for terms in removed:
        if isinstance(terms, Call):
            answers = undone.answers | terms.answers
            undone = undone.but(dice=merged_dice(undone.dice, terms.dice), answers=answers)
        elif isinstance(terms, WaitingHits):
            undone = undone.but(dice=merged_dice(undone.dice, terms.undone_dice))
    return undone


@action("same_dice.open_form", READING)
def open_form(table: Table, offer: str) -> OpenForm:
    table.require_gm("make an action again on the same dice")
    terms_of_any_kind = table.terms_of(offer, Terms)
    if isinstance(terms_of_any_kind, OldDice):
        raise Refusal(_old_dice_message(table, terms_of_any_kind))
    undone = table.terms_of(offer, SameDice)
    _require_play_has_not_moved_on(table, undone)
    texts = _starting_texts(table, undone)
    boxes = [Box(label=name, name=name, text=text, example="") for name, text in texts.items()]
    return OpenForm(Form("Again, on the same dice", control_id(Verb.CORRECT, offer), boxes))


def _require_play_has_not_moved_on(table: Table, undone: SameDice) -> None:
    """Refuses if anything logged in this scene since the undo makes a correction too late."""
    for entry in table.recent_log():
        if entry.undoes == undone.entry:  # this is the undo, and the rest came before it
            return
        if entry.channel == table.scene and not entry.undone:
            for event in entry.log_events:
                if _makes_it_too_late(event, undone):
                    raise Refusal(
                        f"Play has moved on since that was undone: see #{entry.number} in `/log`. "
                        "Undo that first, or give the command again."
                    )


def _makes_it_too_late(event: LogEvent, undone: SameDice) -> bool:
    """Returns whether a later `event` makes it too late to correct the `undone` action.

    The start or end of a fight always does. So does its character's next attack, casting, use of a
    thing or rest, unless the undone action was only a check.
    """
    if isinstance(event, logged.FightStarted | logged.FightEnded):
        return True
    # A casting may have a `score` too, but only a casting has a `power`.
    undone_was_a_check = "score" in undone.options and "power" not in undone.options
    event_is_a_correction = isinstance(event, logged.ScoreRolled) and event.reused
    if undone_was_a_check or event_is_a_correction:
        return False
    if isinstance(event, logged.Attacked | logged.CastBegun | logged.Used | logged.Rested):
        actor_ids = str(undone.options["who"])  # `<id>`, or `<id>, <id>` for a group
        return event.who in actor_ids
    return False


def _starting_texts(table: Table, undone: SameDice) -> dict[str, str]:
    """Returns the text that each box of the form opens with, as in `{"target": "Orc, Wolf"}`."""
    texts = {}
    for option, value in undone.options.items():
        if option in _TARGET_OPTIONS and value:  # stored as ids, and shown as names
            named = table.store.characters.with_ids(str(value).split(", "))
            texts[_BOX_OF_OPTION[option]] = ", ".join(character.name for character in named)
        elif option in _BOX_OF_OPTION:
            texts[_BOX_OF_OPTION[option]] = str(value or "")
    return texts


@action("same_dice.submit")
def submit(table: Table, /, offer: str, **boxes: str) -> Answer:
    """Makes the action again with what was changed in the form. `boxes` is each box's text.

    A box can stand for two options: `with` sets `weapon` or `item`, whichever the action has.
    """
    undone = table.terms_of(offer, SameDice)
    shown_texts = _starting_texts(table, undone)
    changed_boxes = {
        box: text.strip() for box, text in boxes.items() if text != shown_texts.get(box)
    }
    changed_options = {
        option: changed_boxes[box]
        for option, box in _BOX_OF_OPTION.items()
        if box in changed_boxes and option in undone.options
    }
    return correct(table, offer, **changed_options)


@action("same_dice.correct")
def correct(
    table: Table,
    offer: str,
    power: str | None = None,
    score: str | None = None,
    target: str | None = None,
    on: str | None = None,
    weapon: str | None = None,
    item: str | None = None,
    mod: str | None = None,
    instead: str | None = None,
) -> Answer:
    """Makes an undone action again on its dice, with changes to its options.

    The parameters after `offer` are the options of every action that can be corrected. One that is
    None stays as it was.
    """
    table.require_gm("make an action again on the same dice")
    undone = table.use_up_offer(offer, SameDice).but(replaces=offer)
    table.correcting = undone  # so that it stays the action of whoever first made it
    _require_play_has_not_moved_on(table, undone)

    given = {
        "power": power, "score": score, "target": target, "on": on, "weapon": weapon,
        "item": item, "mod": mod, "instead": instead,
    }  # fmt: skip
    has_a_new_target = target is not None or on is not None
    if not has_a_new_target:  # what was confirmed before need not be asked again
        table.confirmed |= undone.confirmed
    return _make_again(table, undone, _corrected(undone.options, given))


def _corrected(options: Options, given: Mapping[str, str | None]) -> Options:
    """Returns the undone action's `options`, with the GM's changes from `given`.

    In `given`, `"mod": "+5"` sets the modifier, `"mod": None` keeps it, and `"mod": ""` clears it.
    """
    options = dict(options)
    for option, text in given.items():
        if text is not None:
            options[option] = None if text == "" and option in _CLEARABLE_OPTIONS else text
    return options


def _make_again(table: Table, undone: SameDice, options: Options) -> Done:
    """Runs the undone action with these options and its earlier dice, and says so on its card."""
    table.roll.reuse(undone.dice)
    try:
        done = ACTIONS[undone.action](table, **options)
    except Asked as asked:
        # Answering an `Asked` would rerun only the inner action, on new dice. Its bare question is
        # raised instead, so that the answer reruns the whole correction.
        raise asked.ask from None
    assert isinstance(done, Done)
    assert done.card

    if done.same_dice:  # undoing this correction offers Same dice again, under the same offer id
        done.same_dice = done.same_dice.but(replaces=undone.replaces, answers=undone.answers)
    key_of_redo_button = str(undone.entry)
    return replace(
        done,
        card=done.card.with_lines(italic_note("On the same dice as before.")),
        earlier_card_changes={**done.earlier_card_changes, key_of_redo_button: Mark.SPENT},
    )


def marked_if_reused(event: LogEvent, reused_dice: Sequence[RolledDie]) -> LogEvent:
    """Marks an attack or check that was made on a reused die, so that `/luck` counts it once."""
    if not (reused_dice and isinstance(event, logged.Attacked | logged.Checked)):
        return event
    its_die = (event.sides, event.natural)
    # A die's purpose starts with the id of the character who rolled it.
    reused_by_its_roller = [
        (die.sides, die.face) for die in reused_dice if die.purpose.startswith(event.who)
    ]
    return event.but(reused=its_die in reused_by_its_roller)


def drop_offers_from_before_an_upgrade(table: Table, done: Done) -> Done:
    """After a check or attack, removes this scene's Same dice offers from an older bot release.

    Their dice cannot be replayed, so `done` is returned with a notice that lists them.
    """
    if any(isinstance(event, logged.ScoreRolled) for event in done.log_events):
        for offer in table.store.open_offers(table.scene, "same-dice"):  # no current offer's kind
            table.store.offers.remove(offer)
            assert isinstance(offer.terms, OldDice)
            done = replace(
                done, notices=[*done.notices, receipt_card(_old_dice_message(table, offer.terms))]
            )
    return done


def _old_dice_message(table: Table, old: OldDice) -> str:
    """Returns the message that an old release's Same dice offer is void, listing its dice."""
    rolls = []
    for who, dice in old.faces.items():
        faces = [f"d{sides} = {face}" for sides, face in dice]
        rolls.append(f"{table.store.name_and_owner(who).name} had {listed(faces)}")
    return (
        "The same dice from before I was upgraded cannot be used, but a GM may rule by them: "
        f"{listed(rolls, most=4)}."
    )
