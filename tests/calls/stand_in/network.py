"""A network namespace with no way out, holding Janus and the browser. Janus will not use loopback."""

import os
import shlex
import socket
import ssl
import subprocess
import sys
import time
from pathlib import Path

ADDRESS = "10.77.0.1"
PROGRAMS = ("chromium", "janus", "unshare", "nsenter", "ip", "openssl")

_LINKS = f"""
ip link set lo up
ip link add near type veth peer name far
ip address add {ADDRESS}/24 dev near
ip link set near up
ip link set far up
"""
_MAKE_SOCKET = """
import socket, sys
made = socket.socket(type=int(sys.argv[1]))
socket.send_fds(socket.socket(fileno=0), [b"."], [made.fileno()])
"""


class Network:
    def __init__(self, folder):
        self._folder = folder
        self.janus_socket = folder / "janus.sock"
        self._configure_janus()
        command = f"{_LINKS}exec janus --configs-folder={shlex.quote(str(folder))} --disable-colors"
        with (folder / "janus.log").open("w") as log:
            self._janus = subprocess.Popen(
                ["unshare", "--map-root-user", "--net", "sh", "-ec", command], stdout=log, stderr=log
            )
        while not self.janus_socket.exists():
            assert self._janus.poll() is None, (folder / "janus.log").read_text()
            time.sleep(0.05)
        self._enter = ["nsenter", f"--target={self._janus.pid}", "--user", "--net", "--preserve-credentials"]
        self.udp = self._socket(socket.SOCK_DGRAM)
        self.udp.bind(("127.0.0.1", 0))
        self.web = self._socket(socket.SOCK_STREAM)
        self.web.bind(("127.0.0.1", 443))
        self.tls = self._certificate()
        self.browser = self._browser()

    def close(self):
        self.udp.close()
        self.web.close()
        self._janus.kill()
        self._janus.wait()

    def browsers_running(self):
        """How many processes other than Janus are in the namespace."""
        ours, count = Path(f"/proc/{self._janus.pid}/ns/net").readlink(), -1
        for link in Path("/proc").glob("[0-9]*/ns/net"):
            count += os.path.realpath(link).endswith(str(ours))
        return count

    def _socket(self, kind):
        """A socket stays in the namespace where it was made, whoever holds it."""
        near, far = socket.socketpair()
        with near, far:
            subprocess.run(
                [*self._enter, sys.executable, "-Sc", _MAKE_SOCKET, str(int(kind))], stdin=far, check=True
            )
            return socket.socket(fileno=socket.recv_fds(near, 1, 1)[1][0])

    def _configure_janus(self):
        libraries = next(Path("/usr/lib").glob("*/janus"))
        wanted = {"plugins": ("audiobridge", "streaming"), "transports": ("pfunix",)}
        for kind, names in wanted.items():
            (self._folder / kind).mkdir()
            for name in names:
                file = f"libjanus_{name}.so"
                (self._folder / kind / file).symlink_to(libraries / kind / file)
        folders = "\n".join(f'{kind}_folder = "{self._folder / kind}"' for kind in wanted)
        files = {
            "janus": f"general: {{ {folders}\nsession_timeout = 0 }}\n"
            "nat: { ice_lite = true\nignore_mdns = true }",
            "janus.transport.pfunix": f'general: {{ enabled = true\npath = "{self.janus_socket}" }}',
            "janus.plugin.audiobridge": 'general: { local_ip = "127.0.0.1" }',
            "janus.plugin.streaming": "general: { }",
        }
        for name, text in files.items():
            (self._folder / f"{name}.jcfg").write_text(f"{text}\n")

    def _certificate(self):
        pem = self._folder / "site.pem"
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=stand-in"
        subprocess.run([*request.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(pem)
        return context

    def _browser(self):
        """Chromium, for which every host is the stand-in. So the bot is given links of the real forms."""
        flags = ["--host-resolver-rules=MAP * 127.0.0.1", "--ignore-certificate-errors", "--no-proxy-server"]
        # Inside the namespace it is root, for whom Chromium has no sandbox.
        command = [*self._enter, "chromium", *flags, "--no-sandbox", "--disable-gpu"]
        script = self._folder / "browser"
        script.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        script.chmod(0o700)
        return script
