"""Turns each mechanic's options into a sub-command, so that no rule is written twice."""

import inspect
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, get_args, get_origin

import typer
from pydantic.fields import FieldInfo

from ..rules import Mechanic, declare

JSON = "Print only JSON."


def flag(name: str, kind: object, default: object, info: object) -> inspect.Parameter:
    """One parameter of a command that is put together at run time."""
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, info]
    )


def switch(name: str, spelling: str, explanation: str) -> inspect.Parameter:
    """A flag that takes no value."""
    return flag(name, bool, False, typer.Option(spelling, help=explanation))


def repeated(name: str, metavar: str, explanation: str) -> inspect.Parameter:
    """A flag that may be given several times."""
    option = typer.Option(_spelling(name), metavar=metavar, help=explanation)
    return flag(name, list[str] | None, None, option)


def add_mechanic(
    group: typer.Typer,
    kind: type[Mechanic],
    own: Sequence[inspect.Parameter],
    run: Callable[[Mechanic, dict[str, Any]], None],
) -> None:
    """Add a sub-command that calls `run` with the declared roll and the values of `own`."""

    def command(**given: object) -> None:
        options = {name: given.pop(name) for name in kind.model_fields}
        for name, field in kind.model_fields.items():
            options[name] = _value(field, options[name])
        run(declare(kind.name, options), given)

    options = [_option(name, field) for name, field in kind.model_fields.items()]
    parameters = [*options, *own]
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    paragraphs = [" ".join(text.split()) for text in (kind.__doc__ or "").split("\n\n")]
    group.command(kind.name, help="\n\n".join(paragraphs))(command)


def _spelling(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _words(annotation: object) -> list[str]:
    """The values of a Literal, however deep it lies."""
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [word for inner in get_args(annotation) for word in _words(inner)]


def _is_number(annotation: object) -> bool:
    return annotation is int or any(map(_is_number, get_args(annotation)))


def _option(name: str, field: FieldInfo) -> inspect.Parameter:
    # Values stay text, so that the model alone judges them, in its own words.
    explanation = field.description or ""
    if field.is_required():
        argument = typer.Argument(metavar=name.upper(), help=explanation)
        return flag(name, list[str], inspect.Parameter.empty, argument)
    if field.annotation is bool:
        return switch(name, _spelling(name), explanation)
    if words := _words(field.annotation):
        explanation += f" One of: {', '.join(words)}."
    if get_origin(field.annotation) is list:
        return repeated(name, "TEXT", f"{explanation} May be repeated.")
    if field.default is not None:
        explanation += f" Default: {field.default}."
    spellings = dict.fromkeys([_spelling(name), _spelling(name.replace("colour", "color"))])
    metavar = "N" if _is_number(field.annotation) else "TEXT"
    return flag(name, str | None, None, typer.Option(*spellings, metavar=metavar, help=explanation))


def _value(field: FieldInfo, given: Any) -> object:  # noqa: ANN401 - whatever Typer made of it
    if field.is_required():
        return " ".join(given)
    if given and get_origin(field.annotation) is list:
        # A value with = in it has commas of its own, as the goal both=3,4 does.
        return [part for text in given for part in ([text] if "=" in text else text.split(","))]
    return given
