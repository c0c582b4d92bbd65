"""The body and its dice in PyBullet, turned by the firmware's own moves.

Bullet keeps each resting contact's normal fixed in the world. On a body that turns, those stale
normals hook dice in corners and drop them upside down. So here the body stands still, and the dice
feel the forces of its turning frame.
"""

import itertools
import math
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pybullet
from numpy.typing import ArrayLike
from pybullet_utils.bullet_client import BulletClient
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from dicetower.firmware.geometry import Move

from .shape import Shape

DIE_MM = 16.0
DIE_KG = 0.0048
RESTITUTION = 0.45
_ROUNDING_MM = 1.5
_UNIT_MM = 20.0
"""Bullet's tolerances suit things about one unit wide."""
_STEP_S = 0.001
_GRAVITY = 9810 / _UNIT_MM
_DIE_INERTIA = DIE_KG * (DIE_MM / _UNIT_MM) ** 2 / 6
TICK_S = 0.01
"""How often the forces of the turning frame are renewed."""
_LONGEST_SETTLE_S = 3.0
FACES = {(0, 0, 1): 1, (0, 1, 0): 2, (1, 0, 0): 3, (-1, 0, 0): 4, (0, -1, 0): 5, (0, 0, -1): 6}


@dataclass(frozen=True)
class Die:
    """A die's place and turn, as the body sees it."""

    place: np.ndarray
    turn: Rotation

    @property
    def face(self) -> int:
        up = self.turn.as_matrix()[2]
        return FACES[max(FACES, key=lambda normal: up @ normal)]

    @property
    def tilt_deg(self) -> float:
        return math.degrees(math.acos(min(1, abs(self.turn.as_matrix()[2]).max())))


class World:
    """A tower with dice in its tray."""

    def __init__(self, shape: Shape, dice: int, friction: float, seed: int) -> None:
        self.shape, self.rng = shape, np.random.default_rng(seed)
        self._pivot = np.array([shape.pivot[0], 0, shape.pivot[1]]) / _UNIT_MM
        self.angle_deg = 0.0
        self._speed = 0.0
        self._bullet = bullet = BulletClient(pybullet.DIRECT)
        bullet.setPhysicsEngineParameter(
            fixedTimeStep=TICK_S,
            numSubSteps=round(TICK_S / _STEP_S),
            numSolverIterations=20,
            restitutionVelocityThreshold=50 / _UNIT_MM,
            deterministicOverlappingPairs=1,
        )
        # Bullet multiplies the two bodies' figures, so the dice carry the square roots.
        self._surface = {"lateralFriction": friction**0.5, "restitution": RESTITUTION**0.5}
        self._add_body()
        self._dice = [self._add_die() for _ in range(dice)]
        self.load()

    def _add_body(self) -> None:
        bullet, lines, count = self._bullet, [], 0
        for corners in map(np.array, self.shape.hulls()):
            lines += [f"o {count}"]
            lines += ["v {} {} {}".format(*corner) for corner in corners / _UNIT_MM]
            lines += [
                "f {} {} {}".format(*face + count + 1) for face in ConvexHull(corners).simplices
            ]
            count += len(corners)
        # Only from a file will PyBullet make one shape of many hulls.
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "body.obj")).write_text("\n".join(lines))
            hulls = bullet.createCollisionShape(pybullet.GEOM_MESH, fileName=str(file))
        body = bullet.createMultiBody(0, hulls, useMaximalCoordinates=True)
        bullet.changeDynamics(body, -1, **self._surface)

    def _add_die(self) -> int:
        bullet, core = self._bullet, (DIE_MM / 2 - _ROUNDING_MM) / _UNIT_MM
        corners = list(itertools.product((-core, core), repeat=3))
        hull = bullet.createCollisionShape(pybullet.GEOM_MESH, vertices=corners)
        die = bullet.createMultiBody(DIE_KG, hull, useMaximalCoordinates=True)
        bullet.changeDynamics(
            die,
            -1,
            mass=DIE_KG,
            collisionMargin=_ROUNDING_MM / _UNIT_MM,
            localInertiaDiagonal=(_DIE_INERTIA,) * 3,
            linearDamping=0,
            angularDamping=0,
            **self._surface,
        )
        return die

    def load(self) -> None:
        """Lay every die flat in the tray, at random, as a player would."""
        pitch, shape = DIE_MM * 1.5, self.shape
        xs = np.arange(pitch / 2, shape.length - pitch / 2, pitch)
        ys = np.arange(pitch / 2, shape.width - pitch / 2, pitch) - shape.width / 2
        places = self.rng.permutation(list(itertools.product(xs, ys, [DIE_MM / 2 + 0.5])))
        ways_up = Rotation.create_group("O")
        for number in range(len(self._dice)):
            yaw = Rotation.from_euler("z", self.rng.uniform(0, math.tau))
            self.put(number, places[number], yaw * ways_up[int(self.rng.integers(len(ways_up)))])
        self._settle(None)

    def put(self, number: int, place: ArrayLike, turn: Rotation) -> None:
        """Set a die down, or let it go in the air."""
        die, scaled = self._dice[number], np.divide(place, _UNIT_MM)
        self._bullet.resetBasePositionAndOrientation(die, scaled, turn.as_quat())
        self._bullet.resetBaseVelocity(die, (0, 0, 0), (0, 0, 0))

    def dice(self) -> list[Die]:
        return [
            Die(np.array(place) * _UNIT_MM, Rotation.from_quat(turn))
            for place, turn in map(self._bullet.getBasePositionAndOrientation, self._dice)
        ]

    def _push(self, die: int, speed: float, quickening: float) -> None:
        """The centrifugal, Coriolis and Euler forces. The body turns about -y."""
        bullet = self._bullet
        place, _ = bullet.getBasePositionAndOrientation(die)
        (vx, _, vz), (wx, _, wz) = bullet.getBaseVelocity(die)
        x, z = place[0] - self._pivot[0], place[2] - self._pivot[2]
        along = speed**2 * x + 2 * speed * vz + quickening * z
        up = speed**2 * z - 2 * speed * vx - quickening * x
        torque = [_DIE_INERTIA * part for part in (speed * wz, quickening, -speed * wx)]
        force = (DIE_KG * along, 0, DIE_KG * up)
        bullet.applyExternalForce(die, -1, force, place, pybullet.WORLD_FRAME)
        bullet.applyExternalTorque(die, -1, torque, pybullet.WORLD_FRAME)

    def _tick(self, to_deg: float, watcher: Callable[[], None] | None) -> None:
        speed = math.radians(to_deg - self.angle_deg) / TICK_S
        angle = math.radians(to_deg + self.angle_deg) / 2
        self._bullet.setGravity(-_GRAVITY * math.sin(angle), 0, -_GRAVITY * math.cos(angle))
        if speed or self._speed:
            for die in self._dice:
                self._push(die, speed, (speed - self._speed) / TICK_S)
        self._bullet.stepSimulation()
        self.angle_deg, self._speed = to_deg, speed
        if watcher:
            watcher()

    def _settle(self, watcher: Callable[[], None] | None) -> None:
        still = 0
        for _ in range(round(_LONGEST_SETTLE_S / TICK_S)):
            self._tick(0, watcher)
            speeds = (self._bullet.getBaseVelocity(die) for die in self._dice)
            moving = any(math.hypot(*v) > 4 / _UNIT_MM or math.hypot(*w) > 0.4 for v, w in speeds)
            still = 0 if moving else still + 1
            if still * TICK_S > 0.1:
                return

    def play(self, move: Move, watcher: Callable[[], None] | None = None) -> None:
        """Make a move, and wait for the dice to rest. The watcher is called at every tick."""
        for tick in itertools.count(1):
            self._tick(to_deg := move.angle_at(tick * TICK_S), watcher)
            if tick * TICK_S > move.seconds and to_deg == move.home_deg:
                break
        self.angle_deg = 0.0
        self._settle(watcher)
