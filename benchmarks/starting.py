"""How soon the commands start: python -m benchmarks.starting. It needs pulseaudio, and a quiet machine."""

import os
import statistics
import subprocess
import tempfile
import time

from benchmarks.running import MODERATOR, measure


def pactl(*arguments):
    return subprocess.run(["pactl", *arguments], capture_output=True, text=True).stdout


def seconds_to_listen(home):
    """Until the sound server shows that something is recording."""
    began, quiet = time.monotonic(), subprocess.DEVNULL
    environment = os.environ | {"MODERATOR_HOME": home}
    command = [*MODERATOR, "listen", "--device", "room"]
    with subprocess.Popen(command, stdout=quiet, stderr=quiet, env=environment) as process:
        while not pactl("list", "short", "source-outputs"):
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
        return time.monotonic() - began


def main():
    helps = [measure([*MODERATOR, "--help"]).wall_seconds for _ in range(9)]
    print(f"--help: {statistics.median(helps):.2f} s at the median of 9", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PULSE_SERVER"] = f"unix:{folder}/socket"
        modules = [
            f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1",
            "module-null-sink sink_name=room",
        ]
        command = [
            "pulseaudio",
            "-n",
            "--exit-idle-time=-1",
            "--use-pid-file=no",
            "-L",
            modules[0],
            "-L",
            modules[1],
        ]
        environment = {"PATH": os.environ["PATH"], "HOME": folder, "XDG_RUNTIME_DIR": folder}
        with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as server:
            try:
                while not pactl("info"):
                    time.sleep(0.1)
                listens = [seconds_to_listen(folder) for _ in range(3)]
            finally:
                server.terminate()
    print(f"listen, with every stage on, records after {statistics.median(listens):.1f} s at the median of 3")


if __name__ == "__main__":
    main()
