"""The weights that ship are those that the training script makes."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from winnable.engines.blind.profiles import PROFILES, WEIGHTS, profile_for
from winnable.game.variants import resolve_rules

SCRIPT = Path(__file__).parents[2] / "scripts" / "train_expert.py"


def test_each_profile_has_small_weights_and_is_chosen_for_its_own_game():
    assert {path.stem for path in WEIGHTS.iterdir()} == {profile.variant for profile in PROFILES}
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 1_500_000
    for profile in PROFILES:
        assert profile_for(resolve_rules(profile.variant)) == profile


@pytest.mark.long
@pytest.mark.parametrize("variant", [profile.variant for profile in PROFILES])
def test_training_makes_the_same_weights_again(variant, tmp_path):
    subprocess.run([sys.executable, SCRIPT, "--only", variant, "--into", tmp_path], check=True)
    with np.load(tmp_path / f"{variant}.npz") as made, np.load(WEIGHTS / f"{variant}.npz") as kept:
        assert all(np.array_equal(made[name], kept[name]) for name in kept)
