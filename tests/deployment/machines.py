"""Real processes: an S3 server, and commands from an installed wheel."""

import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
from helpers import JAVA_OPTIONS

CHECKOUT = Path(__file__).parents[2]
ENTRYPOINT = CHECKOUT / "docker" / "entrypoint.sh"
KEYS = {"AWS_ACCESS_KEY_ID": "not-a-real-key-id", "AWS_SECRET_ACCESS_KEY": "not-a-real-secret"}


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return found


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def descendants(process, word):
    found = []
    with suppress(psutil.Error):
        for each in process.children(recursive=True):
            with suppress(psutil.Error):
                found += [each] if word in " ".join(each.cmdline()) else []
    return found


@contextmanager
def running(command, log, environment=None):
    """Ends the process and all that it started."""
    with log.open("ab") as file:
        process = psutil.Popen(list(map(str, command)), stdout=file, stderr=file, env=environment, cwd=log.parent)
    try:
        yield process
    finally:
        for each in (*descendants(process, ""), process):
            with suppress(psutil.Error):
                each.kill()
        process.wait()


def install(folder):
    """As the images do. Returns the environment in which the package is found, and the checkout is not."""
    uv = Path(sys.executable).with_name("uv")
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, folder], check=True)
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("PYTHON", "PYSPARK", "AWS_", "SPARK_"))
    }
    environment |= {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}", "UV": str(uv), "EXTRAS": ""}
    script = [CHECKOUT / "docker" / "install.sh", CHECKOUT, "--constraints", CHECKOUT / "requirements.lock"]
    subprocess.run(script, env=environment, check=True)
    return environment | {"SPARK_LOCAL_IP": "127.0.0.1", "JAVA_TOOL_OPTIONS": JAVA_OPTIONS}


def s3_command(folder, address):
    """SeaweedFS. Returns the command that starts it, its port, and the variables that lead to it."""
    names = ["master.port", "volume.port", "filer.port", "s3.port"]
    ports = dict(zip([*names, *(f"{name}.grpc" for name in names)], free_ports(8), strict=True))
    command = ["weed", "server", "-s3", f"-dir={folder}", f"-ip={address}", f"-ip.bind={address}"]
    command += [f"-s3.ip.bind={address}", "-s3.port.iceberg=0", "-master.volumeSizeLimitMB=64", "-volume.max=32"]
    command += ["-master.telemetry=false", "-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"]
    variables = KEYS | {
        "AWS_ENDPOINT_URL": f"http://{address}:{ports['s3.port']}",
        "AWS_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    return [*command, *(f"-{name}={port}" for name, port in ports.items())], ports["s3.port"], variables


@contextmanager
def s3_server(folder):
    """On loopback. Yields the variables that lead to it."""
    command, port, variables = s3_command(folder, "127.0.0.1")
    with running(command, folder / "weed.log", os.environ | KEYS):
        wait_until(lambda: is_listening(port))
        yield variables
