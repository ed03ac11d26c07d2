"""Several hosts on one machine, each with its own address, home, cache and temporary folder.

Where namespaces are allowed, each host also has its own network stack and name, and cannot see the folders of the
others. The hosts hang on a bridge in one more namespace, so nothing reaches the machine's own network or beyond.
Elsewhere, or with NAMESPACES=0, they are processes on different loopback addresses.
"""

import os
import subprocess
import sys
import warnings
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from machines import descendants, running, wait_until

_NAMESPACES = ["--net", "--uts", "--mount"]
# A namespace lasts as long as a process is in it, and this one ends by itself if the tests are killed.
_HOLD = ["sh", "-c", "echo held; exec sleep 3600"]
_WAIT_FOR_A_PORT = """
import socket, sys, time
while socket.socket().connect_ex((sys.argv[1], int(sys.argv[2]))):
    time.sleep(0.1)
"""


@dataclass
class Host:
    name: str
    address: str
    folder: Path
    environment: dict
    holder: int | None = None
    switch: int | None = None

    def command(self, *words):
        inside = [*_entering(self.holder, *_NAMESPACES), f"--wd={self.folder}"] if self.holder else []
        return [*inside, *map(str, words)]

    def run(self, *words, seconds=600):
        options = {"env": self.environment, "cwd": self.folder, "capture_output": True, "text": True}
        return subprocess.run(self.command(*words), timeout=seconds, **options)

    def running(self, *words, log):
        return running(self.command(*words), self.folder / log, self.environment)

    def wait_for(self, other, port):
        self.run(sys.executable, "-S", "-c", _WAIT_FOR_A_PORT, other.address, port, seconds=120).check_returncode()

    def cut_off(self, process):
        """No connection is closed, so the others learn of it only by their timeouts. `process` is what runs here."""
        if self.switch:
            _shell(self.switch, f"ip link set dev {self.name} down", "--net")
        else:
            for each in (process, *descendants(process, "")):
                each.suspend()


def allows_namespaces():
    trial = "ip link add name switch type bridge && ip link add name one type veth peer name other"
    trial += " && mount --bind /etc/hosts /etc/hosts && hostname trial && command -v nsenter"
    command = ["sh", "-c", f"unshare --map-root-user {' '.join(_NAMESPACES)} sh -c '{trial}'"]
    return os.environ.get("NAMESPACES") != "0" and subprocess.run(command, capture_output=True).returncode == 0


@contextmanager
def network(folder, names, environment):
    """Yields the hosts by name."""
    is_isolated = allows_namespaces()
    subnet = "10.77.0" if is_isolated else "127.0.0"
    hosts = {name: _host(name, f"{subnet}.{last}", folder / name, environment) for last, name in enumerate(names, 2)}
    with ExitStack() as stack:
        if is_isolated:
            _wire(stack, folder, hosts.values())
        else:
            warnings.warn("without namespaces, the hosts share a network stack and can see one disk", stacklevel=1)
        yield hosts


def _host(name, address, folder, environment):
    for each in ("home", "tmp", "bin", "site"):
        (folder / each).mkdir(parents=True)
    own = {"HOME": folder / "home", "TMPDIR": folder / "tmp", "PYTHONPATH": folder / "site", "SPARK_LOCAL_IP": address}
    own["PATH"] = f"{folder / 'bin'}{os.pathsep}{environment['PATH']}"
    # Java takes neither folder from the environment.
    folders = f"-Duser.home={own['HOME']} -Djava.io.tmpdir={own['TMPDIR']} -XX:-UsePerfData"
    own["JAVA_TOOL_OPTIONS"] = f"{environment['JAVA_TOOL_OPTIONS']} {folders}"
    shared = {key: value for key, value in environment.items() if not key.startswith(("XDG_", "HF_", "EXPOSURE_"))}
    return Host(name, address, folder, shared | {key: str(value) for key, value in own.items()})


def _wire(stack, folder, hosts):
    def hold(command, log):
        holder = stack.enter_context(running([*command, *_HOLD], log))
        wait_until(lambda: log.read_text(), 30)
        assert log.read_text() == "held\n"
        return holder.pid

    (folder / "hosts").write_text("127.0.0.1 localhost\n" + "".join(f"{each.address} {each.name}\n" for each in hosts))
    switch = hold(["unshare", "--map-root-user", "--net"], folder / "switch.log")
    _shell(switch, "ip link add name switch type bridge; ip link set dev switch up", "--net")
    for host in hosts:
        host.switch = switch
        host.holder = hold([*_entering(switch, "--net"), "unshare", *_NAMESPACES], host.folder / "holder.log")
        cable = f"ip link add name {host.name} type veth peer name eth0 netns {host.holder}"
        _shell(switch, f"{cable}; ip link set dev {host.name} master switch; ip link set dev {host.name} up", "--net")
        steps = ["ip link set dev lo up", f"ip address add {host.address}/24 dev eth0", "ip link set dev eth0 up"]
        steps += [f"hostname {host.name}", f"mount --bind '{folder / 'hosts'}' /etc/hosts"]
        steps += [f"mount -t tmpfs -o ro hidden '{other.folder}'" for other in hosts if other is not host]
        _shell(host.holder, "; ".join(steps), *_NAMESPACES)


def _entering(process, *namespaces):
    return ["nsenter", f"--target={process}", "--user", "--preserve-credentials", *namespaces]


def _shell(process, script, *namespaces):
    subprocess.run([*_entering(process, *namespaces), "sh", "-ec", script], check=True)
