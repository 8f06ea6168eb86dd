from pathlib import Path

import pytest

from stressdsl.api.workspace.document import Document
from stressdsl.api.workspace.workspace import Workspace, diagnose
from stressdsl.errors import Source, StressError


def enter(workspace, text):
    workspace.entry = text
    workspace.commit(workspace.stated(Document(text)).state)


def test_a_step_takes_effect_only_when_committed_and_can_be_undone():
    workspace = Workspace()
    enter(workspace, "constraint A = *[unfooted]")
    workspace.stated(Document("constraint B = *[stressed]"))
    assert workspace.state.model.constraints == ("A",)
    enter(workspace, "constraint C = *[stressed]")
    assert workspace.state.model.constraints == ("A", "C")
    assert workspace.undo() == "constraint C = *[stressed]"
    assert workspace.state.model.constraints == ("A",)


def test_a_mistake_leaves_the_workspace_as_it_was():
    workspace = Workspace()
    enter(workspace, "constraint A = *[unfooted]")
    before = workspace.state
    with pytest.raises(StressError, match="nonsense"):
        enter(workspace, "constraint A = *[nonsense]")
    assert workspace.state is before


def test_diagnostics_are_data_with_a_place():
    (found,) = diagnose(Source("s.stress", "\nconstraint A = *[nonsense]"), Path())
    assert (found.span.line, found.span.text) == (2, "nonsense")
