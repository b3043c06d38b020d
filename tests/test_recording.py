import random
import select
import socket
from itertools import islice

import av
import numpy as np
import pytest

from moderator.audio import RATE
from moderator.errors import UserError
from moderator.sources.recording import Recording


def write_tone(path, codec, rate, layout="stereo", seconds=6, video=False):
    with av.open(path, "w") as file:
        picture = file.add_stream("mpeg4", rate=1, width=32, height=32) if video else None
        if codec:
            # At its default rate, the MP3 encoder that comes with PyAV overflows when it is flushed.
            stream = file.add_stream(codec, rate=rate, layout=layout, bit_rate=64_000)
            tone = 0.3 * np.sin(2 * np.pi * 440 * np.arange(seconds * rate) / rate).astype(np.float32)
            frame = av.AudioFrame.from_ndarray(tone[None], format="flt", layout="mono")
            frame.rate, frame.pts = rate, 0
            file.mux(stream.encode(frame) + stream.encode())
        if picture:
            file.mux(picture.encode(av.VideoFrame(32, 32, "yuv420p")) + picture.encode())
    return path


def pitch(sound):
    return np.abs(np.fft.rfft(sound)).argmax() * RATE / len(sound)


@pytest.mark.parametrize(
    ("name", "codec", "rate", "video"),
    [
        ("a.wav", "pcm_s16le", 8000, False),
        ("b.mp3", "mp3", 44100, False),
        ("c: é%d.flac", "flac", 96000, False),
        ("d.mp4", "aac", 48000, True),
        ("e.webm", "libopus", 48000, False),
    ],
)
def test_any_format_gives_the_same_sound_in_small_pieces(tmp_path, name, codec, rate, video):
    recording = Recording(write_tone(tmp_path / name, codec, rate, video=video))
    chunks = list(recording)
    assert sum(map(len, chunks)) / RATE == pytest.approx(6, abs=0.1)
    assert max(map(len, chunks)) < 2 * RATE
    assert pitch(np.concatenate(chunks)) == pytest.approx(440, abs=1)
    assert recording.damage is None


def test_a_change_of_rate_part_way_is_followed(tmp_path):
    parts = [write_tone(tmp_path / f"{rate}.aac", "aac", rate).read_bytes() for rate in (44100, 22050)]
    (tmp_path / "joined.aac").write_bytes(b"".join(parts))
    sound = np.concatenate(list(Recording(tmp_path / "joined.aac")))
    assert len(sound) / RATE == pytest.approx(12, abs=0.4)
    assert pitch(sound[-3 * RATE :]) == pytest.approx(440, abs=1)


def test_damage_in_the_middle_keeps_both_ends_in_place(tmp_path):
    path = write_tone(tmp_path / "a.flac", "flac", 16000, seconds=20)
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 9000] = bytes(9000)
    path.write_bytes(data)
    recording = Recording(path)
    assert sum(map(len, recording)) / RATE == pytest.approx(20, abs=0.3)
    assert "damaged" in recording.damage


def test_a_silent_film_is_refused(tmp_path):
    with pytest.raises(UserError, match="no sound"):
        Recording(write_tone(tmp_path / "film.mp4", None, 0, video=True))


@pytest.mark.parametrize(
    ("name", "codec"), [("a.wav", "pcm_s16le"), ("a.flac", "flac"), ("a.webm", "libopus")]
)
def test_a_file_cut_in_half_says_so(tmp_path, name, codec):
    path = write_tone(tmp_path / name, codec, 48000, seconds=12)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    recording = Recording(path)
    assert sum(map(len, recording)) / RATE == pytest.approx(6, abs=1)
    assert recording.cut_short and "of 0:1" in recording.damage


@pytest.mark.parametrize(
    ("name", "playlist"),
    [
        ("list.mp3", "ffconcat version 1.0\nfile other.aac\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\n{file}\n#EXT-X-ENDLIST\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\n{address}\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_opens_no_other_file_or_address(tmp_path, monkeypatch, name, playlist):
    monkeypatch.chdir(tmp_path)
    other = write_tone(tmp_path / "other.aac", "aac", 16000)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/other.aac"
        (tmp_path / name).write_text(playlist.format(file=other, address=address))
        with pytest.raises(UserError, match="not a recording"):
            Recording(tmp_path / name)
        assert select.select([listener], [], [], 0)[0] == []


def test_sound_past_the_limit_is_left_unread(tmp_path, monkeypatch):
    monkeypatch.setattr("moderator.sources.recording.MOST_HOURS", 2 / 3600)
    recording = Recording(write_tone(tmp_path / "a.flac", "flac", 16000))
    assert sum(map(len, recording)) / RATE == pytest.approx(2, abs=0.3)
    assert recording.cut_short and "limit" in recording.damage


@pytest.mark.parametrize(
    ("name", "codec"), [("a.wav", "pcm_s16le"), ("a.mp4", "aac"), ("a.ogg", "libopus"), ("a.mkv", "flac")]
)
def test_random_damage_gives_sound_or_one_sentence(tmp_path, name, codec):
    path, chance = write_tone(tmp_path / name, codec, 16000, seconds=1), random.Random(name)
    whole = path.read_bytes()
    for _ in range(40):
        data = bytearray(whole)
        for _ in range(4):
            data[chance.choice([chance.randrange(120), -chance.randrange(600)])] = chance.randrange(256)
        path.write_bytes(data)
        try:
            assert all(np.isfinite(chunk).all() for chunk in islice(Recording(path), 200))
        except UserError as error:
            assert name in str(error)


def test_a_wav_from_a_pipe_is_whole(tmp_path):
    data = bytearray(write_tone(tmp_path / "a.wav", "pcm_s16le", 16000).read_bytes())
    for field in (4, data.index(b"data") + 4):
        data[field : field + 4] = b"\xff" * 4
    (tmp_path / "a.wav").write_bytes(data)
    recording = Recording(tmp_path / "a.wav")
    assert sum(map(len, recording)) == 6 * RATE
    assert recording.damage is None
