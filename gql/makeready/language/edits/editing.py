"""The operations that a message comes to."""

from dataclasses import dataclass

from makeready.design.document import operations as op
from makeready.design.document.document import Document
from makeready.design.document.nodes import Node


@dataclass
class Editing:
    """A message's requests are read in turn, each against the words that those before it left."""

    document: Document
    operations: tuple[op.Operation, ...] = ()
    said: tuple[str, ...] = ()
    subject: str = ""
    """The part that the request before was about."""

    def do(self, operation: op.Operation, said: str) -> bool:
        self.operations, self.said = (*self.operations, operation), (*self.said, said)
        return True

    def reword(self, node: Node, text: str, said: str) -> bool:
        self.document = self.document.with_node(node.id, text=text)
        return self.do(op.SetText(node=node.id, text=text), said)
