"""Serves one review to one person, on this machine only."""

import hmac
import logging
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response, abort, jsonify, request, send_from_directory
from waitress import create_server

from weka_ebal.errors import InputError, Setting, WekaEbalError
from weka_ebal.labelling.facts import Wording
from weka_ebal.labelling.review_session import AlreadyAnsweredError, ReviewSession

ADDRESS = "127.0.0.1"
_HOSTS = [ADDRESS, "localhost"]
_STATIC = Path(__file__).with_name("static")
# Windows may map these endings to other types, which a browser then refuses.
_FILES = {"index.html": "text/html", "review.js": "text/javascript", "review.css": "text/css"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_MOST_BYTES = 1 << 16


class ReviewServer:
    def __init__(self, session: ReviewSession, port: int, wording: Wording) -> None:
        """Port 0 is any that is free."""
        token = secrets.token_urlsafe(24)
        logging.getLogger("waitress").setLevel(logging.ERROR)
        try:
            self._server = create_server(
                _app(session, token, wording),
                host=ADDRESS,
                port=port,
                max_request_body_size=_MOST_BYTES,
            )
        except OSError as error:
            fact = f"Cannot listen on port {port}: {error.strerror}."
            raise InputError(fact, "Give another as {}, or none.", Setting("port")) from None
        self.url = f"http://{ADDRESS}:{self._server.effective_port}/{token}/"

    def run(self) -> None:
        """Until Ctrl-C."""
        self._server.run()


def _app(session: ReviewSession, token: str, wording: Wording) -> Flask:
    app, root = Flask(__name__, static_folder=None), f"/{token}/"

    @app.before_request
    def admit_only_the_page() -> None:
        # Another name that leads here is a site that has pointed its own at this machine.
        if urlsplit(f"//{request.host}").hostname not in _HOSTS:
            abort(403, "Use the address that the command printed.")
        if request.headers.get("Origin", f"http://{request.host}") != f"http://{request.host}":
            abort(403, "Only the review's own page may ask.")
        if not hmac.compare_digest(f"{request.path}/"[: len(root)].encode(), root.encode()):
            abort(403, "Use the whole address that the command printed.")

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(WekaEbalError)
    def explain(error: WekaEbalError) -> tuple[Response, int]:
        status = (
            409
            if isinstance(error, AlreadyAnsweredError)
            else 400
            if isinstance(error, InputError)
            else 503
        )
        return jsonify(error=wording(error.message)), status

    @app.get(root)
    @app.get(f"{root}<name>")
    def page(name: str = "index.html") -> Response:
        return (
            send_from_directory(_STATIC, name, mimetype=_FILES[name])
            if name in _FILES
            else abort(404)
        )

    @app.get(f"{root}state")
    def state() -> Response:
        return jsonify(session.state())

    @app.post(f"{root}answer")
    def answer() -> Response:
        saved = session.answer(
            _field("row", int),
            _field("label", str, type(None)),
            before=_field("before", str, type(None)),
            is_random=_field("is_random", bool, type(None)),
            is_skip=bool(_field("is_skip", bool, type(None))),
            is_check=bool(_field("is_check", bool, type(None))),
        )
        return jsonify(session.state() | {"saved": saved})

    @app.post(f"{root}audit")
    def audit() -> Response:
        session.check_labels()
        return state()

    @app.post(f"{root}write")
    def write() -> Response:
        session.write()
        return state()

    return app


def _field(name: str, *kinds: type) -> Any:
    body = request.get_json()
    if not isinstance(body, dict) or type(body.get(name)) not in kinds:
        raise InputError(f"The request has no usable '{name}'.")
    return body.get(name)
