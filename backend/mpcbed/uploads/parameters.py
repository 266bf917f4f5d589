"""The parameters that an upload may declare.

The server checks specs against them, so they are a small part of JSON Schema: a `$ref` would make
it fetch something, and a `pattern` could keep it busy for hours.
"""

from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from mpcbed.contract import FILE_FORMATS, JsonSchema
from mpcbed.spec.errors import SpecError, quoted, within
from mpcbed.spec.values import read_value

MAX_PARAMETERS = 64
MAX_TEXT_LENGTH = 2000

_TAKEN = ("name", "label", "id")

_Type = Literal["integer", "number", "boolean", "string", "array", "null"]
_Words = Annotated[list[str | None], Field(min_length=1, max_length=256)]


def _finite(value: object, handler: ValidatorFunctionWrapHandler) -> object:
    try:
        return handler(value)
    except ValidationError:
        raise ValueError(f"expected a finite number, found {quoted(value)}") from None


_Bound = Annotated[int | float | None, WrapValidator(_finite)]


class _Parameter(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    type: _Type | Annotated[list[_Type], Field(min_length=1, max_length=6)] = "string"
    description: str = Field(default="", max_length=MAX_TEXT_LENGTH)
    enum: _Words | None = None
    examples: _Words | None = None
    minimum: _Bound = None
    maximum: _Bound = None
    format: str | None = None
    items: "_Parameter | None" = None


def safe_schema(properties: object, required: object, place: str) -> JsonSchema:
    """What it does not know is dropped. Raises SpecError."""
    if not isinstance(properties, dict) or len(properties) > MAX_PARAMETERS:
        raise SpecError(place, f"expected a mapping of at most {MAX_PARAMETERS} parameters")
    for name in properties:
        if not (name.isascii() and name.isidentifier()) or name in _TAKEN:
            raise SpecError(place, f"a parameter cannot be called {quoted(name)}")
    return {
        "type": "object",
        "properties": {name: _safe(each, within(place, name)) for name, each in properties.items()},
        "required": [n for n in properties if isinstance(required, list) and n in required],
    }


def _safe(declared: JsonValue, place: str) -> dict[str, Any]:
    try:
        schema = _Parameter.model_validate(declared).model_dump(exclude_none=True)
    except ValidationError as error:
        raise SpecError.of_validation(error, place) from None
    if schema.get("format") not in FILE_FORMATS:
        schema.pop("format", None)
    assert isinstance(declared, dict)
    if declared.get("default") is not None:
        schema["default"] = read_value(declared["default"], schema, within(place, "default"))
    return schema
