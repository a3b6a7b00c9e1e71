"""A small OpenID Connect provider on loopback. It signs in whoever `claims` describes, and asks nothing."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

CLIENT_ID, CLIENT_SECRET = "recallibrate", "invented-secret"
KEY, OTHER_KEY = (RSAKey.generate_key(2048, {"kid": "only"}) for _ in range(2))


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.issuer = f"http://127.0.0.1:{self.server_port}/{secrets.token_hex(4)}"
        self.claims = {"sub": "17", "name": "Ada", "email": "ada@example.org"}
        self.key, self.asked = KEY, {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, issuer = urlsplit(self.path), self.server.issuer
        if url.path.endswith("/authorize"):
            asked, code = dict(parse_qsl(url.query)), secrets.token_hex(8)
            self.server.asked[code] = asked
            self.answer(
                302, {}, Location=f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"
            )
        elif url.path.endswith("/keys"):
            self.answer(200, KeySet([KEY]).as_dict(private=False))
        else:
            parts = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
            self.answer(200, {"issuer": issuer} | {name: f"{issuer}/{part}" for name, part in parts.items()})

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked = self.server.asked.pop(sent.get("code"), {})
        proof = base64.urlsafe_b64encode(hashlib.sha256(sent["code_verifier"].encode()).digest()).decode().rstrip("=")
        client = base64.b64decode(self.headers["Authorization"].split()[1]).decode()
        if proof != asked.get("code_challenge") or client != f"{CLIENT_ID}:{CLIENT_SECRET}":
            return self.answer(400, {"error": "invalid_grant"})
        now = int(time.time())
        claims = {"iss": self.server.issuer, "aud": CLIENT_ID, "iat": now, "exp": now + 60, "nonce": asked["nonce"]}
        token = jwt.encode({"alg": "RS256", "kid": "only"}, claims | self.server.claims, self.server.key)
        return self.answer(200, {"access_token": "unused", "token_type": "Bearer", "id_token": token})

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *line):
        pass
