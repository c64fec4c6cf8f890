"""Django REST framework's settings. Every process reads them, so they import nothing."""

REST_FRAMEWORK: dict[str, object] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "api.callers.BearerToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["api.callers.MayCall"],
    "DEFAULT_THROTTLE_CLASSES": [
        "rest_framework.throttling.UserRateThrottle",
        "rest_framework.throttling.AnonRateThrottle",
    ],
    "DEFAULT_THROTTLE_RATES": {"user": "3000/min", "anon": "300/min"},
    "NUM_PROXIES": 0,  # a caller can write anything in X-Forwarded-For
    "DEFAULT_PARSER_CLASSES": ["api.bodies.Parser"],
    "DEFAULT_RENDERER_CLASSES": ["api.bodies.Renderer"],
    "URL_FORMAT_OVERRIDE": None,
    "EXCEPTION_HANDLER": "api.errors.as_response",
    "DEFAULT_SCHEMA_CLASS": "api.schema.RouteSchema",
}

SPECTACULAR_SETTINGS: dict[str, object] = {
    "TITLE": "Tiercel",
    "DESCRIPTION": (
        "What the pages can do, as JSON. Make a token on the API tokens page or with "
        "`tiercel token`, and send it as `Authorization: Bearer TOKEN`. A list has `results`, "
        "and `next`, the address of its next page."
    ),
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "POSTPROCESSING_HOOKS": [],
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
    "PATH_CONVERTER_OVERRIDES": {"id": {"type": "integer", "minimum": 0, "maximum": 10**15 - 1}},
}
