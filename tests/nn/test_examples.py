import runpy

import pytest


@pytest.fixture
def example(root, monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setattr("sys.argv", [name, str(root / "examples" / "quiz.jsonl"), *map(str, arguments)])
        runpy.run_path(str(root / "examples" / name), run_name="__main__")
        return capsys.readouterr().out

    return run


@pytest.mark.filterwarnings("ignore:.*pin_memory")
def test_dcmn_with_the_stock_trainer(example, tmp_path):
    assert "of the 6 training questions are right" in example("dcmn_with_trainer.py", tmp_path, "--epochs", 1)
    assert (tmp_path / "model.safetensors").exists()


def test_a_network_of_one_s_own_learns_the_quiz(example):
    assert example("own_network.py").startswith("6 of the 6 training questions are right")
