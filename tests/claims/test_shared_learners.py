import numpy as np

from stressdsl import reproduce
from stressdsl.engine import runner
from stressdsl.simulation.storage.memory import BatchMemory

STUDY = """
constraints X, Y
tableau a { x: {X: 1}, y: {Y: 1} }
pattern Ex { forms { a: x } }
pattern Wy { forms { a: y } }
learner { data = 5; start = normal(5, 1) }
study { trials = 50 }
claim "As it is"      { says = "So"; measure = error(Ex); paper = 0; within = 9 }
claim "Same learners" { says = "So"; measure = error(Ex); paper = 0; within = 9; at = { tolerance: 0.5 } }
claim "Others"        { says = "So"; measure = error(Ex); paper = 0; within = 9; at = { rate: 1 } }
"""


def test_a_claim_whose_settings_leave_the_learners_alone_does_not_run_them_again(tmp_path, monkeypatch):
    rates, run_batch = [], runner.run_batch

    def noted(batch, stop):
        rates.append(batch.setup.learner.rates[0])
        return run_batch(batch, stop)

    monkeypatch.setattr(runner, "run_batch", noted)
    (tmp_path / "study.stress").write_text(STUDY)
    findings = reproduce(tmp_path / "study.stress", variants=False).findings
    plain, same, other = (finding.judgement.numbers[0].found for finding in findings)
    assert plain == same != other
    assert rates == [0.1, 0.1, 1, 1]  # a batch for each teacher


def test_the_memory_keeps_the_first_batches_that_fit():
    memory = BatchMemory(most_bytes=200)
    for name in "abc":
        memory.save(name, {"error": np.zeros(10)})
    assert [memory.load(name) is not None for name in "abc"] == [True, True, False]
