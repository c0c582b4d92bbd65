import cv2
import numpy as np
import pytest

from dicetower.cli import main, sources
from dicetower.cli.sources import open_rig
from dicetower.errors import BadInput
from dicetower.firmware import CameraFault, FakeClock


@pytest.fixture(autouse=True)
def off_a_pi(monkeypatch, tmp_path):
    monkeypatch.setenv("DICETOWER_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(sources, "data_dir", lambda given: tmp_path / "data")
    monkeypatch.setattr(sources, "pi_model", lambda: None)
    monkeypatch.setattr(sources, "RealClock", FakeClock)


def save(path, shade):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(cv2.imencode(".png", np.full((800, 1000, 3), shade, np.uint8))[1].tobytes())


def next_shade(rig):
    rig.next_photo()
    return rig.camera.still(rig.clock.now()).picture.max()


def test_off_a_pi_serve_names_the_other_sources(capsys):
    with pytest.raises(SystemExit) as ended:
        main(["serve"])
    message = capsys.readouterr().err
    assert ended.value.code == 2 and "--simulate" in message and "--webcam" in message


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"simulate": True, "webcam": 0}, "only one of"),
        ({"webcam": 0, "seed": 0}, "go with --simulate"),
        ({"fast": True}, "go with --simulate"),
    ],
)
def test_flags_that_disagree_are_refused(flags, message):
    with pytest.raises(BadInput, match=message):
        open_rig(**flags)


def test_a_seed_repeats_the_simulated_throws():
    def throw(seed):
        with open_rig(simulate=True, fast=True, seed=seed) as rig:
            assert rig.source == "simulated"
            rig.tower.throw()
            return rig.camera.still(rig.clock.now()).picture.tobytes()

    assert throw(3) == throw(3) != throw(4)


def test_photos_replay_in_counting_order_whatever_their_names_and_then_again(tmp_path):
    for name, shade in (
        ("roll 10.png", 30),
        ("Roll 2", 20),
        ("roll 1.JPG", 10),
        ("._roll 0.png", 9),
    ):
        save(tmp_path / "images" / name, shade)
    (tmp_path / "images" / "labels.jsonl").write_text("{}")
    for folder in (tmp_path / "images", tmp_path):
        with open_rig(replay=folder) as rig:
            assert (rig.source, rig.tower) == ("replayed", None)
            assert rig.camera.watch().picture.shape == (512, 640, 3)
            assert [next_shade(rig) for _ in range(4)] == [10, 20, 30, 10]


def test_a_damaged_photo_fails_only_its_own_throw(tmp_path):
    save(tmp_path / "1.png", 10)
    save(tmp_path / "2.png", 20)
    (tmp_path / "1.png").write_bytes((tmp_path / "1.png").read_bytes()[:500])
    with open_rig(replay=tmp_path) as rig:
        with pytest.raises(CameraFault, match=r"1\.png"):
            next_shade(rig)
        assert next_shade(rig) == 20


def test_nothing_to_replay_is_refused_at_once(tmp_path):
    with pytest.raises(BadInput, match="holds no photos"):
        open_rig(replay=tmp_path)
    with pytest.raises(BadInput, match="missing"):
        open_rig(replay=tmp_path / "missing")


def test_a_video_plays_once_at_its_own_pace_and_then_holds(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "a.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (64, 48))
    for shade in (0, 50, 100, 150):
        writer.write(np.full((48, 64, 3), shade, np.uint8))
    writer.release()
    with open_rig(replay=tmp_path / "a.avi") as rig:
        frames = [rig.camera.watch() for _ in range(5)]
        assert [round(frame.picture.mean() / 50) for frame in frames] == [1, 2, 3, 3, 3]
        assert [frame.time for frame in frames] == pytest.approx([0.2, 0.4, 0.6, 0.7, 0.8])
        assert (rig.source, rig.next_photo) == ("replayed", None)
