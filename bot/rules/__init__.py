"""The games, as pure functions over immutable values. Dice are passed in."""
