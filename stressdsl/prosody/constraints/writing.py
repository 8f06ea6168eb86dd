"""Classes and sequences as a `.stress` file writes them."""

from __future__ import annotations

from collections.abc import Callable

from stressdsl.prosody.constraints.sequences import Bracket, Item, Sequence, Slot
from stressdsl.prosody.syllables import Combined, Named, StructureTest, SyllableClass

_LOOSEST_FIRST = "|&!"


class ConstraintWriter:
    """Writes the parts of constraints. Brackets never group, so loosely bound parts of classes get names."""

    def __init__(self, quote_name: Callable[[str], str]):
        self.quote_name = quote_name
        self._names: dict[SyllableClass, str] = {}
        self.class_declarations: list[str] = []

    def syllable_class(self, described: SyllableClass) -> str:
        if isinstance(described, Named):
            return described.name if described.name.isalpha() else self.quote_name(described.name)
        if isinstance(described, StructureTest):
            return described.text(self.quote_name)
        parts = [self._operand(operand, described.operator) for operand in described.operands]
        return "!" + parts[0] if described.operator == "!" else described.operator.join(parts)

    def _operand(self, operand: SyllableClass, operator: str) -> str:
        text = self.syllable_class(operand)
        if not isinstance(operand, Combined) or _LOOSEST_FIRST.index(operand.operator) > _LOOSEST_FIRST.index(
            operator
        ):
            return text
        return self.name_of(operand)

    def name_of(self, described: SyllableClass) -> str:
        """Declares the class under a name, for a place where only a name can stand."""
        if described not in self._names:
            text = self.syllable_class(described)
            self._names[described] = f"Class{len(self._names) + 1}"
            self.class_declarations.append(f"class {self._names[described]} = {text}")
        return self._names[described]

    def sequence(self, sequence: Sequence) -> str:
        items = " ".join(map(self._item, sequence.items))
        return ("[# " if sequence.at_start else "[") + items + (" #]" if sequence.at_end else "]")

    def _item(self, item: Item) -> str:
        if isinstance(item, Slot):
            return self.syllable_class(item.of) + ("*" if item.repeats else "{0,1}" if item.optional else "")
        return f"{item.kind} {item.side}".lstrip() if isinstance(item, Bracket) else item
