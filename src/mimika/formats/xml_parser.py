"""An XML parser that opens no other file and expands no entity."""

from xml.parsers import expat

from mimika.errors import MimikaError


def strict_parser() -> expat.XMLParserType:
    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = _refuse_definitions
    parser.SkippedEntityHandler = _refuse_entity
    return parser


def parse_text(parser: expat.XMLParserType, text: str) -> None:
    """Run a parser over a whole document. A fault, its own or a handler's, names the line."""
    body = text.lstrip()
    # A declaration must come first, so blank lines go after it, where they still count.
    body = body.replace("?>", "?>" + text[: -len(body)], 1) if body.startswith("<?") else text
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        reason = expat.ErrorString(error.code)
        raise MimikaError(f"line {error.lineno}: bad XML: {reason}") from None
    except (MimikaError, ValueError) as error:
        raise MimikaError(f"line {parser.CurrentLineNumber}: {error}") from None


def _refuse_definitions(name: str, system: str | None, public: str | None, inner: bool) -> None:
    """A DOCTYPE may name a DTD, which is never opened. It may not define anything itself."""
    if inner:
        raise MimikaError("a DOCTYPE with definitions is refused: entities are never expanded")


def _refuse_entity(name: str, is_parameter: bool) -> None:
    raise MimikaError(f"the entity &{name[:40]}; is refused: entities are never expanded")
