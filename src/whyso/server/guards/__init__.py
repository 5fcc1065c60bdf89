"""What every request passes through. Each guard is plain ASGI middleware, so streams and disconnections pass too."""

from fastapi import FastAPI
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware

from whyso.server.errors import handle_errors
from whyso.server.guards.access import KeyCheck, SiteCheck
from whyso.server.guards.admission import BodyLimit, InFlightLimit, UploadLimit
from whyso.server.guards.recording import Recording
from whyso.server.guards.shaping import ErrorShaping
from whyso.server.settings import ServerSettings


def guard(app: FastAPI, settings: ServerSettings) -> None:
    """Put the guards in front of all of `app`, outermost first."""
    guards = [Middleware(Recording), Middleware(ErrorShaping), Middleware(SiteCheck, settings)]
    if settings.allowed_origins:
        cors = Middleware(
            CORSMiddleware,
            allow_origins=settings.allowed_origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["*"],
            allow_private_network=True,
        )
        # A page can read an error only if it becomes a response before the CORS headers are added.
        guards += [cors, Middleware(ErrorShaping)]
    if settings.api_key is not None:
        guards.append(Middleware(KeyCheck, settings.api_key))
    guards += [
        Middleware(InFlightLimit, settings.concurrent_requests),
        Middleware(UploadLimit, settings.concurrent_uploads),
        Middleware(BodyLimit, settings),
    ]
    app.user_middleware[:0] = guards
    handle_errors(app)
