"""The operations that a message comes to."""

from dataclasses import dataclass

from makeready.design.compose.editing import edit
from makeready.design.document import operations as op
from makeready.design.document.document import Document
from makeready.design.document.nodes import Node
from makeready.design.materials import Materials
from makeready.language.meaning import Embed


@dataclass
class Editing:
    """A message's requests are read in turn, each against the words that those before it left."""

    document: Document
    embed: Embed
    operations: tuple[op.Operation, ...] = ()
    said: tuple[str, ...] = ()
    subject: str = ""
    """The part that the request before was about."""

    def do(self, operation: op.Operation, said: str) -> bool:
        self.operations, self.said = (*self.operations, operation), (*self.said, said)
        if isinstance(operation, op.Remove):
            self.document = self.document.changed(lambda node: None if node.id == operation.node else node)
        elif isinstance(operation, op.SetItems):
            self.document = edit(self.document, [operation], Materials()).document
        return True

    def reword(self, node: Node, text: str, said: str) -> bool:
        self.document = self.document.with_node(node.id, text=text)
        return self.do(op.SetText(node=node.id, text=text), said)
