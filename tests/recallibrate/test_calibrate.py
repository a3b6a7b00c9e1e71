import argparse
import csv
import json

import numpy as np
import pytest
from scipy.special import expit

from recallibrate.cli import CommandError
from recallibrate.commands import calibrate


def invented(labelled=400):
    include = np.arange(1000) % 5 == 0
    score = expit(np.random.default_rng(0).normal(3.0 * include - 2))
    return "score,label\n" + "".join(f"{score[n]:.4f},{int(include[n]) if n < labelled else ''}\n" for n in range(1000))


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *arguments):
        (tmp_path / "scores.csv").write_text(text)
        parser = argparse.ArgumentParser()
        calibrate.add_arguments(parser)
        calibrate.run(parser.parse_args(["scores.csv", "--score=score", "--label=label", "--target=0.9", *arguments]))
        return capsys.readouterr()

    return run


def test_json_has_a_result_for_each_row_and_the_split(run):
    report = json.loads(run(invented(), "--json").out)
    keep, probability = np.array(report["keep"]), np.array(report["probability"])
    assert keep[400::5].mean() >= 0.9
    assert keep.mean() < 0.5
    assert (probability[400:][keep[400:]] >= report["threshold"]).all()
    assert report["split"]["sizes"] == [80, 80, 240]
    assert report["split"]["raw"]["threshold"] == report["raw"]["score"] == 0.5


def test_the_table_sets_the_margin_beside_the_plain_method_and_the_raw_score(run):
    lines = run(invented()).out.splitlines()
    assert {"95% margin", "No margin", "Raw 0.5", "Extra full texts", "Brier", "ECE"} <= {
        x.split("  ")[0] for x in lines
    }


def test_the_seed_changes_only_the_split(run):
    first, second = (json.loads(run(invented(), "--json", f"--seed={seed}").out) for seed in (0, 1))
    assert first.pop("split") != second.pop("split")
    assert first == second


def test_semicolons_and_decimal_commas_change_nothing(run):
    assert run(invented().replace(",", ";").replace(".", ","), "--json") == run(invented(), "--json")


def test_a_row_with_no_score_is_kept(run):
    out, err = run(invented() + "NA,\n", "--json")
    assert (json.loads(out)["keep"][-1], json.loads(out)["probability"][-1]) == (True, None)
    assert "no score are kept: 1" in err


@pytest.mark.parametrize(
    ("labelled", "target", "words"),
    [(20, 0.9, "includes in it, and it has 4"), (1, 0.9, "both an include and an exclude"), (400, 1, "recall of 100%")],
)
def test_a_sample_too_small_keeps_everything_and_says_why(run, labelled, target, words):
    out, err = run(invented(labelled), f"--target={target}")
    assert out.startswith("Keep 1,000 of 1,000 rows")
    assert words in err
    assert all(json.loads(run(invented(labelled), f"--target={target}", "--json").out)["keep"])


def test_a_backward_score_is_pointed_out(run):
    assert "its direction" in run(invented().replace("\n0.", "\n-0.")).err


def test_labels_from_the_top_of_the_ranking_are_refused_and_extra_includes_are_not(run):
    rows = sorted((line.split(",") for line in invented(1000).splitlines()[1:]), reverse=True)
    with pytest.raises(CommandError, match="no random sample"):
        run("score,label\n" + "".join(f"{score},{label * (n < 150)}\n" for n, (score, label) in enumerate(rows)))
    enriched = "".join(
        f"{score},{label * (n % (2 if label == '1' else 8) == 0)}\n" for n, (score, label) in enumerate(rows)
    )
    assert "The threshold is" in run(f"score,label\n{enriched}").out


def test_writes_the_figures_and_the_table(run, tmp_path):
    out, _ = run(invented(), "--plot=curves.svg", "--reliability=bins.svg", "--output=kept.csv", "--json")
    rows = csv.DictReader((tmp_path / "kept.csv").read_text("utf-8-sig").splitlines())
    assert [row["keep"] == "1" for row in rows] == json.loads(out)["keep"]
    assert "Precision" in (tmp_path / "curves.svg").read_text("utf-8")
    assert "Raw score" in (tmp_path / "bins.svg").read_text("utf-8")


def test_text_in_the_written_table_is_no_formula(run, tmp_path):
    run("title,score,label\n=1+1,0.9,1\nB,0.1,0\n", "--output=kept.csv")
    assert "\n'=1+1," in (tmp_path / "kept.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "argument", "cause"),
    [
        (invented(), "--target=95", "such as 0.95"),
        (invented(), "--target=nan", "such as 0.95"),
        (invented(), "--score=llm", 'no column "llm"'),
        (invented(), "--plot=curves.gif", r"\.svg, \.png or \.pdf"),
        (invented(10), "--plot=curves.svg", "nothing to draw"),
        (invented(0), "--json", '"label" is blank'),
        ("score,label\n0.5,1\nhigh,0\n", "--json", "not a number"),
        ("score,label\n0.5,1\n1e999,0\n", "--json", "too large"),
        ("score,label\n0.5,1\n0.4,maybe\n", "--json", "not a label"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_names_its_cause(run, text, argument, cause):
    with pytest.raises(CommandError, match=cause):
        run(text, argument)


def test_the_table_is_never_written_over_its_own_file(run):
    with pytest.raises(CommandError, match="would be overwritten"):
        run(invented(), "--output=scores.csv")
