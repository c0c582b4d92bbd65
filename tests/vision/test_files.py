"""A photo gives the same dice however it was saved, and a bad file says what is wrong."""

import io
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from dicetower.vision import BadPhoto, decode_photo, load_photo, read_dice

PHOTO = Path(__file__).parents[1] / "recorded/images/edge.jpg"
IMAGE = Image.open(io.BytesIO(PHOTO.read_bytes())).convert("RGB")
DEEP = load_photo(PHOTO).astype(np.uint16)


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def turned(orientation, how):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return saved(IMAGE.transpose(how), "JPEG", exif=exif, quality=95)


FORMS = {
    "progressive": lambda: saved(IMAGE, "JPEG", progressive=True, quality=95),
    "cmyk": lambda: saved(IMAGE.convert("CMYK"), "JPEG", quality=95),
    "cmyk, broken profile": lambda: saved(IMAGE.convert("CMYK"), "JPEG", icc_profile=b"?"),
    "grey": lambda: saved(IMAGE.convert("L"), "JPEG", quality=95),
    "bytes after the end": lambda: PHOTO.read_bytes() + bytes(5000),
    "alpha": lambda: saved(IMAGE.convert("RGBA"), "PNG"),
    "grey alpha": lambda: saved(IMAGE.convert("LA"), "PNG"),
    "palette": lambda: saved(IMAGE.quantize(), "PNG"),
    "16-bit": lambda: cv2.imencode(".png", DEEP * 257)[1].tobytes(),
    "16-bit grey": lambda: cv2.imencode(".png", DEEP[..., 1] * 257)[1].tobytes(),
    "12 bits in 16": lambda: cv2.imencode(".png", DEEP[..., 1] * 16)[1].tobytes(),
    "webp": lambda: saved(IMAGE, "WEBP", quality=90),
    "turned tiff": lambda: saved(IMAGE.rotate(90, expand=True), "TIFF", tiffinfo={0x0112: 6}),
    "tiff": lambda: saved(IMAGE, "TIFF"),
    **{
        f"exif {orientation}": lambda o=orientation, how=how: turned(o, Image.Transpose[how])
        for orientation, how in enumerate(
            [
                "FLIP_LEFT_RIGHT",
                "ROTATE_180",
                "FLIP_TOP_BOTTOM",
                "TRANSPOSE",
                "ROTATE_90",
                "TRANSVERSE",
                "ROTATE_270",
            ],
            2,
        )
    },
}


@pytest.fixture(scope="module")
def clean():
    return sorted((die.x, die.y, die.face) for die in read_dice(load_photo(PHOTO)).dice)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_dice(form, clean, tmp_path):
    file = tmp_path / "würfel 骰子 #1.txt"
    file.write_bytes(FORMS[form]())
    dice = sorted((die.x, die.y, die.face) for die in read_dice(load_photo(file)).dice)
    assert len(dice) == 5
    assert [face for *_, face in dice] == [face for *_, face in clean]
    assert np.allclose(dice, clean, atol=3)


def test_what_is_transparent_is_not_seen():
    hidden = IMAGE.convert("RGBA")
    hidden.putalpha(0)
    assert read_dice(decode_photo(saved(hidden, "PNG"))).dice == ()


def png_claiming(width, height):
    data = bytearray(saved(IMAGE, "PNG"))
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


BAD = {
    "empty": (lambda: b"", "empty"),
    "text": (lambda: b"6,6,5\n", "not an image"),
    "half a jpeg": (lambda: PHOTO.read_bytes()[:9000], "truncated"),
    "half a png": (lambda: saved(IMAGE, "PNG")[:90000], "truncated"),
    "half a webp": (lambda: saved(IMAGE, "WEBP")[:2000], "damaged"),
    "heic": (lambda: b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(99), "HEIC.*JPEG"),
    "too many pixels": (lambda: png_claiming(9000, 8000), "64 megapixels"),
    "far too many pixels": (lambda: png_claiming(90000, 80000), "64 megapixels"),
    "too many bytes": (lambda: PHOTO.read_bytes() + bytes(40_000_000), "40 MB"),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_file_is_refused_with_its_cause(fault):
    make, cause = BAD[fault]
    with pytest.raises(BadPhoto, match=f"photo.jpg .*{cause}"):
        decode_photo(make(), "photo.jpg")


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path in (tmp_path / "none.jpg", tmp_path):
        with pytest.raises(BadPhoto, match="cannot be opened"):
            load_photo(path)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(["JPEG", "PNG", "WEBP", "TIFF"]), st.integers(0, 200), st.binary(max_size=4))
def test_a_damaged_file_is_decoded_or_refused(kind, at, junk):
    exif = Image.Exif()
    exif[0x0112] = 6
    data = bytearray(saved(IMAGE.resize((32, 18)), kind, exif=exif))
    data[at : at + len(junk)] = junk
    try:
        picture = decode_photo(bytes(data), "photo")
    except BadPhoto as error:
        assert str(error).startswith("photo is ")
    else:
        assert (picture.dtype, picture.shape[2]) == (np.uint8, 3)
