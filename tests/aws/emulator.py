"""AWS on loopback: ministack, in an environment of its own, and the S3 Vectors stand-in."""

import os
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from unittest import mock

import boto3

from infra.tools import tool
from tests.aws.s3vectors import VectorBuckets, serving_vectors

NAMES = {
    "table": "everken",
    "receipts_table": "everken-receipts",
    "bucket": "everken-blobs",
    "vector_bucket": "everken-vectors",
}
START_SECONDS = 120


class LoopbackSession(boto3.Session):
    """Its clients reach the emulator whatever this process's variables say."""

    def __init__(self, environment):
        super().__init__("testing", "testing", region_name=environment["AWS_DEFAULT_REGION"])
        self._environment = environment

    def client(self, service, **options):
        url = self._environment.get(f"AWS_ENDPOINT_URL_{service.upper()}")
        return super().client(
            service, **{"endpoint_url": url or self._environment["AWS_ENDPOINT_URL"]} | options
        )


@dataclass(frozen=True)
class Emulator:
    environment: dict
    """What a process needs to use it."""
    vectors: VectorBuckets
    session: boto3.Session

    @property
    def url(self):
        return self.environment["AWS_ENDPOINT_URL"]

    @cached_property
    def client(self):
        return cache(self.session.client)

    def items(self, table):
        pages = self.client("dynamodb").get_paginator("scan").paginate(TableName=table, ConsistentRead=True)
        return [item for page in pages for item in page["Items"]]

    def objects(self):
        s3, bucket = self.client("s3"), NAMES["bucket"]
        pages = s3.get_paginator("list_objects_v2").paginate(Bucket=bucket)
        names = [each["Key"] for page in pages for each in page.get("Contents", ())]
        return {name: s3.get_object(Bucket=bucket, Key=name)["Body"].read() for name in names}

    def empty(self):
        """ministack slows down as its tables grow."""
        for table in (NAMES["table"], NAMES["receipts_table"]):
            self.client("dynamodb").delete_table(TableName=table)
        _create_tables(self.client("dynamodb"))
        for name in self.objects():
            self.client("s3").delete_object(Bucket=NAMES["bucket"], Key=name)
        self.vectors.buckets[NAMES["vector_bucket"]].clear()

    def stored_bytes(self):
        """Every key and value in both tables, the bucket and the vector indexes."""
        items = self.items(NAMES["table"]) + self.items(NAMES["receipts_table"])
        parts = [value for item in items for attribute in item.values() for value in attribute.values()]
        parts += [part for pair in (self.objects() | self.vectors.stored()).items() for part in pair]
        return b"\n".join(part if isinstance(part, bytes) else str(part).encode() for part in parts)


@contextmanager
def emulator():
    """Like `running_emulator`, and its variables are set in this process while it runs."""
    with running_emulator() as running, mock.patch.dict(os.environ, running.environment):
        for name in {name for name in os.environ if name.startswith("AWS_")} - running.environment.keys():
            del os.environ[name]
        yield running


@contextmanager
def running_emulator():
    """Yields an `Emulator` whose tables and buckets exist and are empty."""
    with _ministack() as url, serving_vectors() as (vectors_url, vectors):
        environment = {
            "AWS_ACCESS_KEY_ID": "testing",
            "AWS_SECRET_ACCESS_KEY": "testing",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "AWS_ENDPOINT_URL": url,
            "AWS_ENDPOINT_URL_S3VECTORS": vectors_url,
            "SAM_CLI_TELEMETRY": "0",
        } | {f"EVERKEN_{setting.upper()}": name for setting, name in NAMES.items()}
        running = Emulator(environment, vectors, LoopbackSession(environment))
        _create_resources(running)
        yield running


def _create_resources(running):
    _create_tables(running.client("dynamodb"))
    running.client("s3").create_bucket(Bucket=NAMES["bucket"])
    running.client("s3vectors").create_vector_bucket(vectorBucketName=NAMES["vector_bucket"])


def _create_tables(dynamodb):
    stream = {"StreamSpecification": {"StreamEnabled": True, "StreamViewType": "KEYS_ONLY"}}
    for table, options in ((NAMES["table"], stream), (NAMES["receipts_table"], {})):
        dynamodb.create_table(
            TableName=table,
            BillingMode="PAY_PER_REQUEST",
            AttributeDefinitions=[{"AttributeName": name, "AttributeType": "S"} for name in ("pk", "sk")],
            KeySchema=[
                {"AttributeName": "pk", "KeyType": "HASH"},
                {"AttributeName": "sk", "KeyType": "RANGE"},
            ],
            **options,
        )
        dynamodb.update_time_to_live(
            TableName=table, TimeToLiveSpecification={"Enabled": True, "AttributeName": "expires"}
        )


@contextmanager
def _ministack():
    program = tool("ministack")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        # Its defaults bind every interface, open more ports and use the Docker socket.
        environment = {
            "BIND_HOST": "127.0.0.1",
            "MINISTACK_HOST": "127.0.0.1",
            "GATEWAY_PORT": str(port),
            "DOCKER_HOST": f"unix://{folder}/missing.sock",
            "IOT_MTLS_ENABLED": "0",
            "SFTP_ENABLED": "0",
            "AWS_EC2_METADATA_DISABLED": "true",
            "LOG_LEVEL": "WARNING",
            "PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}",
            "HOME": folder,
            "TMPDIR": folder,
        }
        process = subprocess.Popen([program], env=environment, cwd=folder, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _listens(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"ministack did not start:\n{Path(log.name).read_text()}")
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()
            try:
                process.wait(5)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
