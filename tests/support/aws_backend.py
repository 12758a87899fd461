"""The service on AWS: template.yaml's functions behind a gateway on loopback, over the emulators.

It offers what `sqlite_backend` does. Every AWS call of a function is held against its role.
"""

import io
import json
import os
import secrets
from contextlib import contextmanager
from dataclasses import replace
from unittest import mock

import httpx

from everken.bootstrap import build_engine
from everken.domain.plans import BUILT_IN_PLANS
from everken.serverless.telemetry import log
from everken.settings import Settings
from tests.aws.emulator import NAMES, running_emulator
from tests.serverless.functions import Functions
from tests.serverless.gateway import Gateway
from tests.serverless.roles import arn
from tests.serverless.sources import Sources
from tests.serverless.template import Template, resources
from tests.support.serving import Clock, served
from tests.support.variant import variants_from


class Backend:
    """Nothing polls: the stream and the queues wait until a test calls `drain`.

    A benchmark finds each handler's times in `functions.invocations`, and its calls in `functions.calls`.
    """

    url: str
    http: httpx.Client

    def __init__(self, running, embedder, parameters):
        self.emulator, self.clock, self.denied, self.logs = running, Clock(), [], io.StringIO()
        self._embedder, self._keys = embedder, running.client("apigateway")
        self.template = Template(**_create_resources(running) | parameters)
        self.engine = self.new_engine()
        self.gateway, self.functions = self.new_gateway(lambda _, engine: replace(engine, clock=self.clock))
        self.sources = Sources(running, self.functions, self.clock)

    def new_engine(self, **changes):
        """What another process would have: the same stored data, and no cache."""
        settings = Settings(**NAMES, session_secret_arn=self.template.names["SessionSecret"])
        engine = build_engine(settings, embedder=self._embedder, aws=self.emulator.session)
        return replace(engine, clock=self.clock, **changes)

    def new_gateway(self, adapt=lambda _, engine: engine, **parameters):
        """With functions of its own, on the same data."""
        template = Template(**self.template.names | parameters)
        functions = Functions(self.emulator, template, self._embedder, adapt, self.denied)
        return Gateway(functions, self.usage_plans_with), functions

    def app_like(self, engine):
        """A gateway whose functions run that engine. The authorizer keeps its own store, and so its role."""

        def adapt(name, own):
            return replace(engine, store=own.store) if name == "Authorizer" else engine

        return self.new_gateway(adapt, Signup=json.dumps(engine.signup))[0]

    def drain(self):
        """Runs the due jobs, and brings all that may lag up to date."""
        self.sources.settle()
        self.functions.invoke("Stats", {})
        self.sources.settle()
        self.functions.cool("Authorizer")  # It keeps a tenant's count of calls for some seconds.

    def sweep(self):
        self.functions.invoke("Sweep", {})
        self.drain()

    def stored_bytes(self):
        """Messages and logs too."""
        return self.emulator.stored_bytes() + "\n".join([*self.sources.sent, self.logs.getvalue()]).encode()

    def usage_plans_with(self, key):
        """The built-in plans whose usage plan holds that gateway key."""

        def keys_of(plan):
            found = self._keys.get_usage_plan_keys(
                usagePlanId=self.template.names[f"{plan.title()}Plan"], limit=500
            )
            return [each["value"] for each in found["items"]]

        return [plan for plan in BUILT_IN_PLANS if key in keys_of(plan)]


@contextmanager
def start(folder, embedder, **parameters):
    """`parameters` are the template's."""
    with running_emulator() as running, mock.patch.dict(os.environ, POWERTOOLS_METRICS_DISABLED="true"):
        backend = Backend(running, embedder, parameters)
        with (
            mock.patch.object(log.registered_handler, "stream", backend.logs),
            served(backend.gateway) as (backend.url, backend.http),
            variants_from(backend.app_like),
        ):
            yield backend
        backend.engine.store.close()
    assert not backend.denied, f"Functions made calls that their roles do not allow: {backend.denied[:20]}"


def _create_resources(running):
    """Those that the emulator does not have yet. Returns what `Ref` and `GetAtt` give for all of them."""
    table = running.client("dynamodb").describe_table(TableName=NAMES["table"])["Table"]
    secret = running.client("secretsmanager").create_secret(
        Name="session", SecretString=secrets.token_hex(32)
    )
    names = {
        "Api": "a1b2c3d4e5",
        "Table": NAMES["table"],
        "Table.Arn": arn("dynamodb", f"table/{NAMES['table']}"),
        "Table.StreamArn": table["LatestStreamArn"],
        "ReceiptsTable": NAMES["receipts_table"],
        "ReceiptsTable.Arn": arn("dynamodb", f"table/{NAMES['receipts_table']}"),
        "Bucket": NAMES["bucket"],
        "Bucket.Arn": f"arn:aws:s3:::{NAMES['bucket']}",
        "VectorBucket.VectorBucketArn": arn("s3vectors", f"bucket/{NAMES['vector_bucket']}"),
        "SessionSecret": secret["ARN"],
    }
    sqs, gateway, queues = running.client("sqs"), running.client("apigateway"), resources("AWS::SQS::Queue")
    names |= {f"{name}.Arn": arn("sqs", name) for name in queues}
    for name in sorted(queues, key=lambda name: "RedrivePolicy" in queues[name]):
        properties = Template(**names).properties(name)
        attributes = {key: json.dumps(value) for key, value in properties.items()}
        names[name] = sqs.create_queue(QueueName=name, Attributes=attributes)["QueueUrl"]
    for name in resources("AWS::ApiGateway::UsagePlan"):
        names[name] = gateway.create_usage_plan(name=name)["id"]
    return names
