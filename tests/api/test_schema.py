import re
from pathlib import Path

import pytest
from graphql import build_schema, get_named_type, is_introspection_type, is_specified_scalar_type, parse, validate

from makeready.api import graphiql
from makeready.api.schema import schema

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def built():
    return build_schema(str(schema))


def test_the_committed_schema_has_not_drifted():
    assert (ROOT / "schema.graphql").read_text("utf-8") == f"{schema}\n", "run scripts/schema"


def members(kind):
    yield kind.name, kind
    for name, member in (getattr(kind, "fields", None) or getattr(kind, "values", {})).items():
        yield f"{kind.name}.{name}", member
        for argument_name, argument in getattr(member, "args", {}).items():
            yield f"{kind.name}.{name}({argument_name}:)", argument


def test_every_type_field_argument_and_enum_value_is_described(built):
    ours = [
        kind for kind in built.type_map.values() if not (is_introspection_type(kind) or is_specified_scalar_type(kind))
    ]
    assert [name for kind in ours for name, member in members(kind) if not (member.description or "").strip()] == []


def test_a_mutations_input_type_is_used_nowhere_else(built):
    """Only a mutation knows what to do with an input whose conversion is deferred."""
    typed = [(name, one) for kind in built.type_map.values() for name, one in members(kind) if hasattr(one, "type")]
    inputs = {get_named_type(one.type) for name, one in typed if re.match(r"Mutation\.\w+\(", name)}
    assert inputs
    assert [name for name, one in typed if get_named_type(one.type) in inputs and "Mutation." not in name] == []


def test_every_operation_in_the_docs_and_the_examples_is_valid(built):
    operations = [("example", text) for text in graphiql.examples()]
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        blocks = re.findall(r"^ *```graphql\n(.*?)^ *```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
        operations += [(page.name, text) for text in blocks]
    assert [(where, error.message) for where, text in operations for error in validate(built, parse(text))] == []
