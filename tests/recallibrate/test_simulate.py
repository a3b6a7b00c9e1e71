import csv
import json
import subprocess
import sys

import pytest

from recallibrate.demo import studies

ROWS = [[each.title, each.abstract, int(not reason), 0.1 if reason else 0.9] for each, reason in studies.invent(80)]


@pytest.fixture
def simulate(tmp_path):
    def run(rows, *options):
        with (tmp_path / "review.csv").open("w", newline="") as file:
            csv.writer(file).writerows([["Title", "Abstract", "label", "llm"], *rows])
        (tmp_path / "criteria.txt").write_text(studies.INCLUSION)
        command = ["simulate", "review.csv", "--label", "label", "--criteria", "criteria.txt", "--no-embeddings"]
        return subprocess.run(
            [sys.executable, "-m", "recallibrate", *command, *options], cwd=tmp_path, capture_output=True, text=True
        )

    return run


def test_it_lists_every_row_as_served_and_draws_the_curve(simulate, tmp_path):
    run = json.loads(simulate(ROWS, "--json", "--llm-score", "llm", "--target", "0.8", "--plot", "curve.svg").stdout)
    assert sorted(run["order"]) == list(range(len(ROWS)))
    assert run["found"] == sum(ROWS[row][2] for row in run["order"][: run["stop"]]) >= 0.8 * run["includes"]
    assert set(run["lane"][run["stop"] :]) == {"rest"}
    assert "<svg" in (tmp_path / "curve.svg").read_text()


@pytest.mark.parametrize(
    ("row", "options", "cause"),
    [
        (["A", "", "", 0.5], [], "blank on line 3"),
        (["A", "", 1, 70], ["--llm-score", "llm"], "not a probability"),
        (ROWS[1], ["--target", "95"], "such as 0.95"),
    ],
)
def test_bad_input_names_its_cause(simulate, row, options, cause):
    done = simulate([ROWS[0], row], *options)
    assert done.returncode == 1
    assert cause in done.stderr
