"""The rulings that a server may decide the other way."""

from pydantic import Field

from bot.rules.value import Value


class Switches(Value):
    """A server's rule switches. Each field's title is the name that cards give it."""

    refund_aeps: bool = Field(default=False, title="failed castings are refunded")
    strictly_under: bool = Field(default=False, title="rolls must be strictly under")
    sure_hits: bool = Field(default=False, title="automatic hits cannot be evaded")


def switch_title(name: str) -> str:
    return str(Switches.model_fields[name].title)
