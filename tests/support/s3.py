"""A real S3 server: SeaweedFS, which is fetched as the embedded servers are."""

import importlib
import signal
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

import pytest

from socialgraph.embedded import programs
from socialgraph.embedded.processes import LOOPBACK, Process, free_port, running
from socialgraph.settings import storage


@dataclass
class Server:
    process: Process
    variables: dict[str, str]
    client: Any

    def new_bucket(self):
        self.client.create_bucket(Bucket=(name := uuid4().hex))
        return name

    def keys(self, bucket):
        listing = self.client.list_objects_v2(Bucket=bucket)
        return {entry["Key"] for entry in listing.get("Contents", [])}

    def answers(self):
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            return self.client.list_buckets()
        except (BotoCoreError, ClientError):
            return False

    @contextmanager
    def stalled(self):
        self.process.popen.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.popen.send_signal(signal.SIGCONT)


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    import boto3
    from botocore.config import Config

    folder = tmp_path_factory.mktemp("s3")
    parts = ("master", "volume", "filer", "s3")
    ports = {f"{part}.port{kind}": free_port() for part in parts for kind in ("", ".grpc")}
    options = {
        **ports,
        "dir": folder,
        "ip": LOOPBACK,
        "ip.bind": LOOPBACK,
        "master.peers": "none",
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 8,
        "volume.max": 1_000,
        "volume.minFreeSpace": 0,
        "filer.localSocket": folder / "filer.sock",
        "s3.localSocket": folder / "s3.sock",
        "s3.port.iceberg": 0,
    }
    variables = {
        "AWS_ENDPOINT_URL": f"http://{LOOPBACK}:{ports['s3.port']}",
        "AWS_ACCESS_KEY_ID": "tests",
        "AWS_SECRET_ACCESS_KEY": uuid4().hex,
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    client = boto3.client(
        "s3",
        endpoint_url=variables["AWS_ENDPOINT_URL"],
        aws_access_key_id=variables["AWS_ACCESS_KEY_ID"],
        aws_secret_access_key=variables["AWS_SECRET_ACCESS_KEY"],
        config=Config(retries={"total_max_attempts": 1}),
    )
    command = [programs.fetched("seaweedfs", 4) / "weed", "server", "-s3"]
    command += [f"-{name}={value}" for name, value in options.items()]
    one_volume = {"WEED_MASTER_VOLUME_GROWTH_COPY_1": "1"}
    terms = {
        "log": folder / "log",
        "stop": signal.SIGKILL,
        "cwd": folder,
        "env": variables | one_volume,
    }
    with running("SeaweedFS", command, **terms) as process:
        server = Server(process, variables, client)
        process.wait_until(server.answers)
        for _ in range(2):  # After its first write, it holds the next for up to 15 s.
            client.put_object(Bucket=server.new_bucket(), Key="ready", Body=b"ready")
        yield server
    for part in parts:  # No option moves these.
        Path(f"/tmp/seaweedfs-{part}-grpc-{ports[f'{part}.port.grpc']}.sock").unlink(
            missing_ok=True
        )


@pytest.fixture
def use_new_bucket(s3, monkeypatch, settings):
    """Sets this process up as an operator would, and gives the bucket's name."""

    def use():
        bucket = s3.new_bucket()
        for name, value in {**s3.variables, "SOCIALGRAPH_S3_BUCKET": bucket}.items():
            monkeypatch.setenv(name, value)
        settings.STORAGES = importlib.reload(storage).STORAGES
        return bucket

    return use
