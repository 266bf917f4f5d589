"""The application: routes under /api/v1, and the frontend everywhere else."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from anyio.to_thread import current_default_thread_limiter
from fastapi import APIRouter, Depends, FastAPI, Response

from mpcbed import __version__
from mpcbed.api import (
    account,
    artifacts,
    auth,
    bundles,
    catalog,
    circuits,
    comparisons,
    deployments,
    engines,
    experiments,
    exports,
    health,
    results,
    sharing,
    users,
    zones,
)
from mpcbed.api.dependencies import API_PREFIX as API_PREFIX
from mpcbed.api.dependencies import Service
from mpcbed.api.errors import ERROR_RESPONSES, install_error_handlers
from mpcbed.broker import celery_app
from mpcbed.logs import start_logging
from mpcbed.settings import Settings
from mpcbed.store.database import connect, sessions_of
from mpcbed.tokens import installation_token

# A JSON body is read before the sign-in is checked.
_LARGEST_BODY_BYTES = 1 << 20
# With few threads, all could wait for connections that are held by requests that wait for a thread.
_THREADS = 1000
_FRONTEND = Path(__file__).parent / "static"


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    settings = Settings()
    engine = connect(settings)
    current_default_thread_limiter().total_tokens = _THREADS
    with celery_app(settings) as broker:
        token = installation_token(settings)
        app.state.service = Service(settings, sessions_of(engine), broker, token)
        # A large answer sets off many collections, which would each walk every imported module.
        gc.freeze()
        yield
    engine.dispose()


async def _page_headers(response: Response) -> None:
    # After an upgrade, a cached page would ask for scripts that are gone.
    response.headers["Cache-Control"] = "no-cache"
    # A page that runs programs at a click must not be framed by another.
    response.headers["Content-Security-Policy"] = "frame-ancestors 'none'"


def create_service() -> FastAPI:
    """For a process of its own, whose logging it takes over."""
    start_logging("api")
    return create_app()


def create_app() -> FastAPI:
    app = FastAPI(
        title="mpcbed",
        version=__version__,
        lifespan=_lifespan,
        openapi_url=None,
        generate_unique_id_function=lambda route: route.name,
        responses=ERROR_RESPONSES,
        max_body_size=_LARGEST_BODY_BYTES,
    )
    install_error_handlers(app)

    private = APIRouter(dependencies=[Depends(auth.require_sign_in)])
    resources = (
        auth,
        account,
        users,
        catalog,
        circuits,
        zones,
        engines,
        deployments,
        experiments,
        results,
    )
    for resource in (*resources, artifacts, comparisons, exports, bundles, sharing):
        private.include_router(resource.router)

    @private.get("/openapi.json", include_in_schema=False)
    def openapi() -> dict[str, Any]:
        return app.openapi()

    for routes in (health.router, auth.entrance, sharing.entrance, private):
        app.include_router(routes, prefix=API_PREFIX)
    pages = APIRouter(dependencies=[Depends(_page_headers)])
    pages.frontend("/", directory=_FRONTEND, fallback="index.html", check_dir=False)
    app.include_router(pages)
    return app
