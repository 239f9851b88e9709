"""The test that holds each ruling, by its topic."""

_BY_FILE = {
    "rules/test_lejendary.py": {
        "test_attacks_over_all_100_faces": ["Special rolls", "Ignoring armor"],
        "test_checks_over_all_100_faces": ["Checks"],
        "test_harm_and_half_dice": ["Ranges", "Half-dice"],
        "test_a_block_is_four_counts": ["Time"],
        "test_initiative_and_its_ties": ["Initiative", "Ties"],
        "test_the_grade_table": ["Grades"],
    },
    "rules/test_extacy.py": {
        "test_attacks_over_all_100_faces": ["Attacks", "Bands and Hit%"],
        "test_soak_rounds_halves_up": ["Adding soak"],
        "test_the_die_picks_the_difficulty_chart": ["Difficulties"],
    },
    "rules/test_stat_blocks.py": {
        "test_pools_keep_their_wounds": ["AEPs", "Raised maximums"],
        "test_armor_pieces_add_up": ["Armor"],
        "test_abilities_keep_their_order_and_details_are_free_text": ["Order, Rank, race"],
    },
    "commands/test_roll.py": {"test_odd_dice_are_rolled_with_their_own_sides": ["Odd dice"]},
    "commands/test_checks.py": {
        "test_lejendary_checks": ["Modifiers"],
        "test_base_ratings_are_checked_at_their_maximum": ["Base Ratings", "Fractions"],
        "test_a_speed_check_asks_for_its_multiple": ["Speed checks"],
        "test_a_missing_ability_offers_the_base_ratings": ["No such Ability"],
        "test_extacy_checks": ["Action Checks", "Skill Checks"],
        "test_the_strictly_under_switch_is_named_when_it_matters": ["Equal rolls"],
        "test_fatigue": ["Fatigue"],
    },
    "commands/test_attacks.py": {
        "test_lejendary_attacks": ["Least damage", "01 on an attack"],
        "test_without_weapons_or_a_weapon_it_is_precision_and_a_d20": ["Harm"],
        "test_hp": ["Down", "Healing"],
        "test_extacy_attacks": ["Bands", "Evading", "Damage"],
        "test_who_does_not_roll_to_evade": ["No evade"],
        "test_the_sure_hits_switch": ["Automatic hits"],
        "test_soak": ["Soak"],
        "test_without_hp_damage_is_only_reported": ["HP"],
    },
    "commands/test_powers.py": {
        "test_too_few_aeps_roll_nothing_and_come_back_only_by_aep": ["Recovery"],
        "test_a_failed_casting": ["Failed castings"],
        "test_the_gm_applies_a_powers_dice_once": ["A Power's dice"],
        "test_memory_tablets_hold_four": ["Memory Tablets", "How many tablets"],
        "test_extacy_has_no_merits_or_powers": ["Merits and Powers"],
    },
    "commands/test_merits.py": {
        "test_prices": ["Prices"],
        "test_specific_merits_are_spent_first": ["Specific Merits"],
        "test_a_party_award_and_its_correction": ["Party awards"],
    },
    "commands/scenes/paperless.txt": {
        "Effects of different names add up, and one of the same name replaces": ["Effects"],
        "An effect on one score, on armor and on harm dealt": ["An effect's mod"],
        "Soak stays within 0 and 100": ["An effect's armor"],
        "Poison ticks as many times as it lasts, and undo takes a tick back": ["An effect's each"],
        "When a fight ends so do timed effects, but poison is run out": ["Effects outside a fight"],
        "A routine is one action": ["Routines"],
        "A group spreads its attacks": ["Several targets"],
        "Arrows run out": ["Ammunition"],
        "A foe's condition says more than hurt": ["A foe's condition"],
    },
    "commands/scenes/keeping.txt": {
        "The fallen stay down, and the looted are empty": ["An NPC with no number"],
        "Copies take a GM's edit, but not what play did before it": ["Copies"],
        "One who is down comes as a fresh copy, or as they are": ["Coming as they are"],
        "A copy that is removed leaves what it was handed, and keeps its own": ["Loot"],
        "Whoever changes sides keeps their turn, and can change back": ["Changing sides"],
    },
    "commands/scenes/sure.txt": {
        "A new length leaves the rest of an effect alone": ["A new length"],
        "What does not divide goes to those who hold the least": ["Shares"],
    },
    "commands/scenes/fights.txt": {
        "An effect on someone who has acted covers their next turn": ["An effect's length"]
    },
    "commands/scenes/landing.txt": {
        "A Power that harms lands through armor, and is undone with its cost": ["Marked Powers"],
        "A perfect casting gives the most, and armor still counts": ["01 on a casting"],
    },
    "commands/scenes/bonuses.txt": {
        "A weapon's bonus follows its wielder's score, and moves no special roll": [
            "A weapon's bonus"
        ],
        "Cover moves attacks on its bearer, and none of the bearer's own rolls": ["Cover"],
    },
    "commands/scenes/rests.txt": {
        "A percentage is of the maximum and rounds down, and dice are rolled for each": ["Rest"],
        "Poison runs out before a rest heals": ["Effects and rest"],
    },
    "commands/scenes/death.txt": {
        "The dead get no healing, share, award or fight, and keep their sheet": ["Death"]
    },
    "commands/scenes/using.txt": {
        "A thing that harms asks for its target, and cannot be evaded": ["Using a thing"]
    },
    "commands/scenes/scenes.txt": {
        "Each thread has its own failed": ["A scene"],
        "With nothing to undo here, it asks before it reaches further": ["Nothing to undo here"],
        "The party in play is those who can be here, but things are shared by all": [
            "Who is there"
        ],
        "Joining from another fight asks, and then moves": ["One fight at a time"],
        "A companion fights and rests with the party, and takes no share": ["A companion"],
    },
    "commands/scenes/waiting.txt": {
        "Hits that waited for an evade stop when their target goes down": ["Hits that waited"],
        "A slow Power whose target has fallen can be turned on another": ["A slow Power's target"],
        "Cover spares one target of a Power and not another": ["Cover and Powers"],
        "A player's modifier adds to the call's": ["A modifier in answer to a call"],
        "An evade of 100 adds its 2 to the damage that follows": ["An evade of 100 in a call"],
        "A weapon that is lost outside a fight is not forgotten": ["A weapon lost outside a fight"],
    },
    "commands/scenes/things.txt": {
        "A lent sword is still the usual weapon": ["The usual weapon"],
        "Looted armor is put on with /use, and spoils nobody's own": ["Spare armor"],
        "A name alone brings the thing that the table knows by it": ["Names in /item"],
        "A thing that is numbered for one holder has its own name for the next": [
            "Two of one name"
        ],
        "Soak does not become points of armor": ["The other game"],
        "Healing that was paid for needs nobody's consent": ["Healing that was paid for"],
        "Harm that is declined leaves the thing or the AEPs spent": ["Declined harm"],
        "A weapon's own hit is no way round Merits": ["A weapon's own hit"],
        "A player's next character is locked if their last one was": ["Locks"],
        "A copy that the GM has named outlives the fight": ["A named copy"],
    },
    "commands/scenes/stash.txt": {
        "A Memory Tablet that is found holds Powers, and one that is given away does not": [
            "Found tablets"
        ]
    },
    "commands/scenes/bestiary.txt": {
        "The count is rolled first, and then each copy's dice as they were written": [
            "Dice on a sheet"
        ]
    },
    "commands/scenes/same_dice.txt": {
        "A new target rolls its own evade, and a larger weapon only its extra die": [
            "The same dice"
        ]
    },
    "rules/test_forecast.py": {
        "test_a_duel_agrees_with_the_exact_answer_and_the_margin_is_honest": ["Forecast tactics"],
        "test_a_caster_uses_a_marked_power_when_it_is_better": ["Forecast casting"],
    },
    "commands/test_fights.py": {
        "test_a_whole_lejendary_fight": ["Turns", "Casting", "Interruptions"],
        "test_a_latecomer_acts_if_their_place_is_still_to_come": ["Latecomers"],
        "test_a_whole_extacy_fight": ["Lost weapons", "Rounds"],
    },
}

TESTS = {
    topic: (file, test)
    for file, tests in _BY_FILE.items()
    for test, topics in tests.items()
    for topic in topics
}
