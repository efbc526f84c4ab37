"""Every expected failure as an answer: JSON for the API, a page for a browser."""

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from claimwatch.core.errors import ClaimwatchError, InputError
from claimwatch.pipeline.reviewing import Overtaken
from claimwatch.pipeline.run import describe
from claimwatch.serving.guards import is_api
from claimwatch.serving.rendering import render

EXPECTED = (HTTPException, RequestValidationError, ClaimwatchError)


def answer(request: Request, error: Exception) -> Response:
    status, message = _explain(error)
    message = message.encode(errors="replace").decode()
    headers = error.headers if isinstance(error, HTTPException) else None
    if is_api(request):
        return JSONResponse({"detail": message}, status, headers)
    if status == 401 and hasattr(request.state, "visitor"):
        return render(request, "sign_in", status, headers)
    return render(request, "failure", status, headers, code=status, message=message)


def _explain(error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            # Without the input, which may be large, or hold a token.
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
            return 422, "; ".join(faults)
        case Overtaken():
            return 409, describe(error)
        case InputError():
            return 422, describe(error)
    return 503, describe(error)
