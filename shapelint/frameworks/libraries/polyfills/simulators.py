"""What the simulators behind gymnasium's environments hold: Atari's games and MuJoCo's bodies."""

import re
from types import SimpleNamespace
from typing import Any

from ...intrinsics import native, np

# The actions of the common games. All of these have a screen of 210 by 160.
_GAMES = {
    "Asterix": 9,
    "Asteroids": 14,
    "BeamRider": 9,
    "Boxing": 18,
    "Breakout": 4,
    "Enduro": 9,
    "Freeway": 3,
    "MontezumaRevenge": 18,
    "MsPacman": 9,
    "Pong": 6,
    "Qbert": 6,
    "Seaquest": 18,
    "SpaceInvaders": 6,
}
_UNARMED = ("Asterix", "Freeway", "MsPacman")
# Positions, velocities, actuators and bodies, by the file that describes the model.
_BODIES = {
    "ant.xml": (15, 14, 8, 14),
    "half_cheetah.xml": (9, 9, 6, 8),
    "hopper.xml": (6, 6, 3, 5),
    "humanoid.xml": (24, 23, 17, 14),
    "humanoidstandup.xml": (24, 23, 17, 14),
    "inverted_double_pendulum.xml": (3, 3, 1, 4),
    "inverted_pendulum.xml": (2, 2, 1, 3),
    "pusher.xml": (11, 11, 7, 13),
    "pusher_v5.xml": (11, 11, 7, 13),
    "reacher.xml": (4, 4, 2, 5),
    "swimmer.xml": (5, 5, 2, 4),
    "walker2d.xml": (9, 9, 6, 8),
    "walker2d_v5.xml": (9, 9, 6, 8),
}


def game_named(id: str) -> Any:
    """Its number of actions, and whether one fires. None for a game that is not in the table."""
    game = re.sub(r"^(ale_py:)?(ALE/)?|(NoFrameskip|Deterministic)?-v[045]$", "", id)
    return (_GAMES[game], game not in _UNARMED) if game in _GAMES else None


class _Unread(SimpleNamespace):
    def __getattr__(self, name: str) -> Any:
        return native.unknown("a simulation is not followed", object)


def simulation(file: Any) -> Any:
    """The number of actuators, and MuJoCo's `data`."""
    if not native.is_known(file) or file not in _BODIES:
        return native.in_file("a MuJoCo model is not read", int), _Unread()
    positions, velocities, actuators, bodies = _BODIES[file]
    return actuators, _Unread(
        qpos=np.random.random(positions),
        qvel=np.random.random(velocities),
        qfrc_actuator=np.random.random(velocities),
        cinert=np.random.random((bodies, 10)),
        cvel=np.random.random((bodies, 6)),
        cfrc_ext=np.random.random((bodies, 6)),
    )
