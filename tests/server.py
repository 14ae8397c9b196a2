"""A real server on loopback. Run as a module, it is the app under a watch for outside contact."""

import os
import socket
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

ROOT = Path(__file__).parent.parent
SOURCES = os.pathsep.join([str(ROOT), str(ROOT / "app")])
OUTSIDE = "Outside contact"
PROGRAM = (sys.executable, "-m", "tests.server")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(port, process):
    for _ in range(1200):
        with socket.socket() as probe:
            if process.poll() is not None or probe.connect_ex(("127.0.0.1", port)) == 0:
                break
        time.sleep(0.1)
    return process.poll() is None


class Server:
    def __init__(self, command, folder, *options, program=PROGRAM, settings=None):
        """With `settings`, those and the port are given in the environment."""
        self.port, self.folder, self._log = free_port(), folder, folder / "server.log"
        self.url = f"http://127.0.0.1:{self.port}"
        self.settings = {**settings, "PORT": str(self.port)} if settings else {}
        port = [] if settings else [f"--port={self.port}"]
        self._command = [*program, command, *options, "--no-browser", "--host=127.0.0.1", *port]
        self.start()

    @property
    def output(self):
        return self._log.read_text(encoding="utf-8")

    @property
    def host_link(self):
        from shelf_workshop.workshop.service.store import host_link

        return host_link(self.folder / "sessions")

    def start(self):
        from_checkout = {"PYTHONPATH": SOURCES} if "-m" in self._command else {}
        environment = {**os.environ, **from_checkout, **self.settings}
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self._command, cwd=self.folder, env=environment, stdout=log, stderr=log
            )
        assert wait_for(self.port, self.process), self.output
        # It listens before it is ready, and answers once it is.
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request("GET", "/_stcore/health")
            assert connection.getresponse().status == 200

    def kill(self):
        self.process.kill()
        self.process.wait()

    def finish(self):
        """Whatever a test did, the server met no fault, logged no link and called nobody."""
        self.kill()
        for unwanted in ("Traceback", "/join/", OUTSIDE):
            assert unwanted not in self.output, self.output


def _watch(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event.startswith(("socket.getaddrinfo", "socket.gethostby")):
        host = arguments[0]
    else:
        return
    if host not in ("127.0.0.1", "localhost"):
        print(OUTSIDE, host, flush=True)
        raise PermissionError(host)


if __name__ == "__main__":
    sys.addaudithook(_watch)
    from shelf_workshop.cli import cli

    cli()
