"""The docs' pictures, drawn by PyBullet's software renderer from the same meshes."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import pybullet
import trimesh
from PIL import Image
from pybullet_utils.bullet_client import BulletClient
from scipy.spatial.transform import Rotation

from dicetower.firmware.geometry import THROW

from .cad import assembly
from .cad.assembly import Part
from .cad.sizes import AXLE_X, AXLE_Z, SHAPE, SWING
from .physics import DIE_MM, FACES, World

Colour = tuple[float, float, float]
_BODY, _PRINT, _BOUGHT = (0.42, 0.52, 0.66), (0.96, 0.62, 0.25), (0.72, 0.73, 0.75)
_EARLIER = (0.9, 0.9, 0.9)
_FINE = 2
"""Pictures are drawn this many times larger, then shrunk."""
_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1), (-1, 0), (1, 0)]


class Stage:
    """Meshes in mm, seen from one side."""

    def __init__(self, middle: Sequence[float], span: float, yaw: float, pitch: float) -> None:
        self.bullet = BulletClient(pybullet.DIRECT)
        self._far = 4 * span
        self._view = self.bullet.computeViewMatrixFromYawPitchRoll(
            middle, self._far, yaw, pitch, 0, 2
        )
        self._light = Rotation.from_euler("z", yaw, degrees=True).apply((-0.4, -0.8, 1))

    def add(self, mesh: trimesh.Trimesh, colour: Colour) -> int:
        with tempfile.NamedTemporaryFile(suffix=".stl") as file:
            mesh.export(file.name)
            look = self.bullet.createVisualShape(
                pybullet.GEOM_MESH, fileName=file.name, rgbaColor=(*colour, 1)
            )
            return self.bullet.createMultiBody(0, -1, look)

    def picture(self, width: int, height: int) -> Image.Image:
        lens = self.bullet.computeProjectionMatrixFOV(
            14.3, width / height, self._far / 2, self._far * 2
        )
        size = (height * _FINE, width * _FINE)
        *_, colour, depth, owner = self.bullet.getCameraImage(
            *size[::-1], self._view, lens, self._light, lightAmbientCoeff=0.62, lightSpecularCoeff=0
        )
        colour = np.array(colour, np.uint8).reshape(*size, 4)[..., :3].copy()
        depth, owner = (np.array(plane, np.float32).reshape(size) for plane in (depth, owner))
        # An outline wherever a part ends or steps makes a flat render readable.
        edges = (abs(cv2.Laplacian(depth, -1)) > 0.001) | (cv2.Laplacian(owner, -1) > 0)
        colour[edges] //= 3
        return Image.fromarray(colour).resize((width, height), Image.Resampling.LANCZOS)


def _colour(part: Part) -> Colour:
    return _BOUGHT if not part.down else _BODY if part.turns else _PRINT


def _still(
    meshes: Sequence[tuple[trimesh.Trimesh, Colour]], yaw: float, size: tuple[int, int]
) -> Image.Image:
    low, high = trimesh.util.concatenate([mesh for mesh, _ in meshes]).bounds
    stage = Stage((low + high) / 2, 0.96 * float(np.linalg.norm(high - low)), yaw, -24)
    for mesh, colour in meshes:
        stage.add(mesh, colour)
    return stage.picture(*size)


def assembled(parts: Sequence[Part], yaw: float) -> Image.Image:
    return _still([(part.mesh, _colour(part)) for part in parts], yaw, (720, 720))


def step(number: int, yaw: float) -> Image.Image:
    """What a step adds, in colour, drawn apart along the axle where it would be hidden."""
    apart = {"tower-side": 50, "hub-drive": 110, "hub-sensor": -60, "motor-mount": 70, "motor": 110}
    meshes = []
    for part in assembly.tower():
        if part.step == number:
            shift = apart.get(part.name, 0)
            if part.name == "axle":
                shift = apart["hub-drive" if part.mesh.centroid[1] > 0 else "hub-sensor"]
            meshes.append((part.mesh.copy().apply_translation((0, shift, 0)), _colour(part)))
        elif part.step < number != 2:  # the frame is built on its own
            meshes.append((part.mesh, _EARLIER))
    return _still(meshes, yaw, (640, 560))


def _pips() -> trimesh.Trimesh:
    pips = []
    for normal, face in FACES.items():
        turn = trimesh.geometry.align_vectors((0, 0, 1), normal)
        for u, v in _CORNERS[: face // 2 * 2] + [(0, 0)] * (face % 2):
            pip = trimesh.creation.cylinder(1.7, 0.4, sections=8)
            pips.append(pip.apply_translation((4.2 * u, 4.2 * v, DIE_MM / 2)).apply_transform(turn))
    return trimesh.util.concatenate(pips)


def throw(file: Path, every: int = 7) -> None:
    """Twelve dice in the physics check, with the near side cut away."""
    stage = Stage((AXLE_X, 0, AXLE_Z), 2.35 * SWING, 9, -7)
    hulls = [hull for hull in SHAPE.hulls() if max(y for _, y, _ in hull) > -SHAPE.width / 2]
    walls = trimesh.util.concatenate([trimesh.convex.convex_hull(hull) for hull in hulls])
    body = stage.add(walls, (0.62, 0.72, 0.86))
    cube, pips = trimesh.creation.box((DIE_MM,) * 3), _pips()
    inks = [((1, 1, 0.96), (0.1, 0.1, 0.1))] * 8 + [((0.85, 0.15, 0.15), (1, 1, 1))] * 4
    dice = [(stage.add(cube, plastic), stage.add(pips, ink)) for plastic, ink in inks]
    world, poses = World(SHAPE, len(dice), friction=0.3, seed=1), []
    world.play(THROW, lambda: poses.append((world.angle_deg, world.dice())))

    frames, pivot = [], np.array([AXLE_X, 0, AXLE_Z])
    move = stage.bullet.resetBasePositionAndOrientation
    for angle, lying in [*poses[::every], poses[-1]]:
        turn = Rotation.from_euler("y", -angle, degrees=True)
        move(body, pivot - turn.apply(pivot), turn.as_quat())
        for pieces, die in zip(dice, lying, strict=True):
            for piece in pieces:
                move(piece, pivot + turn.apply(die.place - pivot), (turn * die.turn).as_quat())
        frames.append(stage.picture(340, 340))
    times = [10 * every] * (len(frames) - 1) + [1500]
    frames[0].save(
        file, save_all=True, append_images=frames[1:], duration=times, loop=0, quality=60
    )
