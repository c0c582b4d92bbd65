"""Writes the printable parts to hardware/stl/, and the docs' pictures: python -m hardware."""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image
from wireviz import wireviz

from . import checks, pictures, torque
from .cad import assembly

HERE = Path(__file__).parent
IMAGES = HERE.parent / "docs" / "images"


def write_prints(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for stale in folder.glob("*.stl"):
        stale.unlink()
    for name, part in assembly.printed().items():
        part.on_the_bed().export(folder / f"{name}.stl")


def write_pictures(folder: Path) -> None:
    stills = {
        "tower": pictures.assembled(assembly.tower(), 128),
        "stand": pictures.assembled(assembly.stand(), 250),
    }
    for number, yaw in enumerate((140, 128, 128, 160, 40), 1):
        stills[f"step-{number}"] = pictures.step(number, yaw)
    wiring = wireviz.parse(HERE / "wiring.yml", return_types="png")
    stills["wiring"] = Image.open(io.BytesIO(wiring)).convert("RGB")
    for name, picture in stills.items():
        picture.quantize(96, dither=0).save(folder / f"{name}.png", optimize=True)
    pictures.throw(folder / "throw.webp")


def main() -> None:
    write_prints(HERE / "stl")
    parts = assembly.tower()
    mass = torque.turning_mass(parts)
    print(f"{len(assembly.printed())} parts are in hardware/stl/.")
    print(f"Height {checks.height(parts):.0f} mm; finger room {checks.finger_room(parts):.1f} mm.")
    print(
        f"{mass.kg:.2f} kg turns. It needs {torque.needed_nm(mass):.2f} N m, "
        f"of an estimated {torque.available_nm():.2f}."
    )
    if not shutil.which("dot"):
        sys.exit("The pictures need Graphviz: sudo apt install graphviz, or brew install graphviz.")
    write_pictures(IMAGES)


if __name__ == "__main__":
    main()
