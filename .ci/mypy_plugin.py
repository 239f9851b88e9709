"""Gives `Value.but` the signature of its own class's fields."""

from mypy.nodes import ARG_NAMED_OPT, Var
from mypy.plugin import Plugin
from mypy.types import Instance, TypeVarType, get_proper_type


def signature_of_but(context):
    value = get_proper_type(context.type)
    value = get_proper_type(value.upper_bound) if isinstance(value, TypeVarType) else value
    if not isinstance(value, Instance):
        return context.default_signature
    fields = {
        name: symbol.node.type
        for base in reversed(value.type.mro)
        if base.has_base("bot.rules.value.Value")
        for name, symbol in base.names.items()
        if isinstance(symbol.node, Var) and symbol.node.type and not symbol.node.is_classvar
    }
    return context.default_signature.copy_modified(
        arg_names=list(fields),
        arg_types=list(fields.values()),
        arg_kinds=[ARG_NAMED_OPT] * len(fields),
    )


class Values(Plugin):
    def get_method_signature_hook(self, fullname):
        return (
            signature_of_but if fullname.startswith("bot.") and fullname.endswith(".but") else None
        )


def plugin(version):
    return Values
