"""Values and expressions that several languages spell alike."""

from .model import AddCounter, Condition, SetFlag


def literal(value: int) -> str:
    return str(value).lower()


def expression(condition: Condition, sigil: str = "") -> str:
    var = sigil + condition["var"]
    if condition["op"] == "is":
        return var if condition["value"] else f"not {var}"
    return f"{var} {condition['op']} {condition['value']}"


def assigned_value(statement: SetFlag | AddCounter, sigil: str = "") -> str:
    if statement["kind"] == "set":
        return literal(statement["value"])
    var = sigil + statement["var"]
    return f"({var} + {statement['amount']}) % {statement['modulus']}"


def without_braces(text: str) -> str:
    """For formats that cannot put a variable in a text."""
    return text.replace("{", "").replace("}", "")
