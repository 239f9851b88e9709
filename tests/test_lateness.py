"""Telling a late interaction from a wrong clock."""

import pytest

from bot.ui.lateness import Lateness


def test_before_any_answer_the_hosts_clock_is_believed():
    assert Lateness().seconds_late(4) == 4


@pytest.mark.parametrize("wrong_by", [-600, 2, 600])
def test_a_wrong_clock_is_learnt_from_the_first_answer(wrong_by):
    lateness = Lateness()
    lateness.note_answered(wrong_by + 0.1)
    lateness.note_answered(wrong_by + 2.5)
    assert lateness.seconds_late(wrong_by + 4.1) == pytest.approx(4)


def test_a_clock_that_jumps_ahead_is_learnt_again():
    lateness = Lateness()
    for age in [0, *[600] * 20]:
        lateness.note_answered(age)
    assert lateness.seconds_late(600) == 0
