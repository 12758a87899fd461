"""A real OpenID Connect provider on loopback, whose signing key a test may borrow."""

import time
from contextlib import contextmanager

import flask
import httpx
import jwt
import oidc_provider_mock
from werkzeug.serving import make_server

from tests.support.serving import in_background

CLIENT_ID = "console"


class IdentityProvider:
    def __init__(self):
        self.app = oidc_provider_mock.app()
        self.asked = []
        self.instead = {}
        """Replies that take the place of the provider's own, by path."""
        with self.app.test_request_context():
            self.app.preprocess_request()
            self._storage = flask.g.oidc_provider_mock_storage
        self.app.before_request(self._note)

    def _note(self):
        self.asked.append(flask.request.path)
        return self.instead.get(flask.request.path)

    @property
    def key(self):
        return self._storage.jwk

    def rotate_key(self):
        self._storage.jwk = type(self.key).generate_key(is_private=True)

    def sign_in(self, subject, client_id=CLIENT_ID):
        """The ID token that the authorization code flow ends with."""
        client = {"client_id": client_id, "redirect_uri": "http://127.0.0.1/back"}
        query = client | {"response_type": "code", "scope": "openid"}
        with httpx.Client(base_url=self.issuer) as http:
            back = http.post("/oauth2/authorize", params=query, data={"sub": subject}).headers["location"]
            grant = client | {"grant_type": "authorization_code", "code": httpx.URL(back).params["code"]}
            return http.post("/oauth2/token", data=grant, auth=(client_id, "any")).json()["id_token"]

    def claims(self, subject, **changes):
        """A claim that is changed to None is left out."""
        claims = {"iss": self.issuer, "aud": CLIENT_ID, "sub": subject, "exp": int(time.time()) + 600}
        return {name: value for name, value in (claims | changes).items() if value is not None}

    def token(self, subject, *, headers=None, **changes):
        headers = {"kid": self.key.thumbprint()} if headers is None else headers
        key = jwt.Key.load(self.key.get_private_key(), "RS256")
        return jwt.encode(self.claims(subject, **changes), key, "RS256", headers)


@contextmanager
def identity_provider():
    provider = IdentityProvider()
    with in_background(make_server("127.0.0.1", 0, provider.app, threaded=True)) as provider.issuer:
        yield provider
