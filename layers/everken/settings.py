"""The `EVERKEN_*` variables."""

import re
from pathlib import Path
from typing import Any

from pydantic import Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

PREFIX = "EVERKEN_"
_SAFE_ORIGIN = re.compile(r"(https://[^\s/]+|http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?)(/\S*)?")
_ENDPOINT = re.compile(r"https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?(/[^\s?#]*)?", re.ASCII)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, frozen=True, protected_namespaces=()
    )

    home: Path = Path("~/.everken")
    url: str | None = None
    cache_mb: int = Field(512, ge=1)
    session_secret: SecretStr | None = Field(None, min_length=32)
    session_secret_arn: str | None = None
    embedder_dir: Path | None = None
    model_url: str | None = None
    model_key: SecretStr | None = None
    model_timeout: float = Field(20, gt=0, le=240)
    model: str | None = None
    embedding_model: str | None = None
    oidc_audience: str | None = None
    oidc_client_id: str | None = None
    oidc_issuer: str | None = None
    signup: bool = False
    table: str | None = None
    receipts_table: str | None = None
    bucket: str | None = None
    vector_bucket: str | None = None
    large_space: int = Field(20_000, ge=1)

    @field_validator("model_url")
    @classmethod
    def _check_model_url(cls, url: str | None) -> str | None:
        if url and not _ENDPOINT.fullmatch(url):
            raise ValueError("it must be a URL such as http://127.0.0.1:8080/v1, with no password or query")
        return url

    @field_validator("model_key")
    @classmethod
    def _check_model_key(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not re.fullmatch(r"[!-~]+", key.get_secret_value()):
            raise ValueError("it must be ASCII, with no space or line break")
        return key

    @field_validator("model", "embedding_model")
    @classmethod
    def _check_model(cls, name: str | None, earlier: ValidationInfo) -> str | None:
        if name and not earlier.data.get("model_url"):
            raise ValueError(f"it needs {PREFIX}MODEL_URL, as no server is assumed")
        return name

    @field_validator("oidc_issuer")
    @classmethod
    def _check_issuer(cls, issuer: str | None, earlier: ValidationInfo) -> str | None:
        if issuer and not _SAFE_ORIGIN.fullmatch(issuer):
            raise ValueError("it must be an https URL, or http on loopback")
        if issuer and not (earlier.data.get("oidc_audience") or earlier.data.get("oidc_client_id")):
            raise ValueError(f"it needs {PREFIX}OIDC_CLIENT_ID or {PREFIX}OIDC_AUDIENCE")
        return issuer


def read_settings(**given: Any) -> tuple[Settings, list[str]]:
    """The settings, and a problem for each variable that was unusable and so has its default."""
    try:
        return Settings(**given), []
    except ValidationError as error:
        faults = {
            str(fault["loc"][0]): fault["msg"].removeprefix("Value error, ") for fault in error.errors()
        }
        defaults = {name: Settings.model_fields[name].default for name in faults}
        return Settings(**given | defaults), [
            f"{PREFIX}{name.upper()} is unusable: {why}" for name, why in faults.items()
        ]
