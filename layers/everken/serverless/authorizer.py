"""The gateway's authorizer: who calls, and under which gateway key the call is throttled."""

from collections.abc import Callable
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext
from starlette.datastructures import Headers

from everken.api.credentials import credential_in
from everken.domain.errors import EverkenError, StorageFailure, describe_failure
from everken.domain.tenancy import Caller
from everken.engine.access import authenticate
from everken.engine.core import Engine
from everken.serverless import gateway_keys, process
from everken.serverless.events import raw_headers
from everken.serverless.telemetry import Event, Handler, log, observed
from everken.serverless.verdict import Verdict, write_verdict


def authorizer() -> Handler:
    engine = process.current().engine
    key_for = gateway_keys.key_finder(engine)

    def authorize(event: Event, context: LambdaContext) -> dict[str, Any]:
        verdict, gateway_key = _judge(engine, key_for, event)
        # Not the method's own ARN: it holds the path, which may be longer than a policy allows.
        stage = "/".join(event["methodArn"].split("/")[:2])
        statement = {"Effect": "Allow", "Action": "execute-api:Invoke", "Resource": f"{stage}/*"}
        return {
            "principalId": "refused" if isinstance(verdict, EverkenError) else verdict.tenant.id,
            "policyDocument": {"Version": "2012-10-17", "Statement": [statement]},
            "usageIdentifierKey": gateway_key,
            "context": write_verdict(verdict),
        }

    return observed(authorize)


def _judge(engine: Engine, key_for: Callable[[str, Caller], str], event: Event) -> tuple[Verdict, str]:
    headers, api = Headers(raw=raw_headers(event)), event["requestContext"]["apiId"]
    try:
        caller = authenticate(engine, credential_in(headers), headers.get("x-org-id"))
        return caller, key_for(api, caller)
    except Exception as error:  # noqa: BLE001
        if isinstance(error, EverkenError) and not isinstance(error, StorageFailure):
            # A browser's preflight has no credential, and must not queue behind strangers.
            is_preflight = event["httpMethod"] == "OPTIONS"
            return error, (gateway_keys.shared_key if is_preflight else gateway_keys.refused_key)(api)
        log.error("Authorisation failed: %s", describe_failure(error))
        failure = error if isinstance(error, EverkenError) else EverkenError("Internal error.")
        return failure, gateway_keys.shared_key(api)
