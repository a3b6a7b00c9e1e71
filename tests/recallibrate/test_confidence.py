import argparse
import json

import pytest

from recallibrate.cli import CommandError
from recallibrate.commands import confidence

HEADER = "confidence,ai,human\n"
INVENTED = HEADER + (
    "Low,1,0\n" * 6 + "Low,1,1\n" * 3 + "Medium,0,1\n" + "Medium,0,0\n" * 4 + "Very High,0,0\n" * 40 + "Very High,1,0\n"
)


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *arguments):
        (tmp_path / "ratings.csv").write_text(text)
        parser = argparse.ArgumentParser()
        confidence.add_arguments(parser)
        confidence.run(parser.parse_args(["ratings.csv", *arguments]))
        return capsys.readouterr()

    return run


def test_json_leads_with_the_headline_figures(run):
    out, err = run(INVENTED, "--json")
    report = json.loads(out)
    assert report["error_probability"] == {"Low": 0.65, "Medium": 0.25, "High": None, "Very High": 1.5 / 42}
    assert report["after_review"] == {"sensitivity": 1, "specificity": 50 / 51, "precision": 4 / 5}
    assert report["c_index"] == report["validation"]["c_index"]["corrected"]
    assert [row["read"] for row in report["reviews"]] == [0, 9, 14, 14, 55]
    assert not err


def test_the_table_shows_a_dash_for_what_is_undefined(run):
    lines = [" ".join(line.split()) for line in run(INVENTED).out.splitlines()]
    assert "High 0 0.000 0 0.000 – –" in lines
    assert "Low + Medium 14 0.255 0.875 1.000 0.980 0.800" in lines
    assert "1,000 resamples Apparent Corrected" in lines


@pytest.mark.parametrize(
    "spelling", ["very_high", "VERY HIGH", "Very-high", "VeryHigh", "V. high", "very high confidence"]
)
def test_spelling_changes_nothing(run, spelling):
    typed = INVENTED.replace(HEADER, "Confidence,AI, Human\n").replace("Very High", spelling).replace("Medium", "med")
    assert run(typed.replace(",1", ",Include").replace(",0", ",no").replace(",", ";")) == run(INVENTED)


def test_columns_may_have_other_names(run):
    renamed = INVENTED.replace(HEADER, "rating,verdict,decision\n")
    assert run(renamed, "--confidence=rating", "--ai=verdict", "--human=decision") == run(INVENTED)


def test_incomplete_rows_are_left_out_and_counted(run):
    out, err = run(INVENTED + "High,1,\n,1,NA\nN/A,1,0\n", "--json")
    left_out = {"no_human_decision": 2, "no_rating_or_ai_decision": 1}
    assert json.loads(out) == json.loads(run(INVENTED, "--json").out) | {"left_out": left_out}
    assert "no human decision are left out: 2." in err
    assert "random sample" in err


def test_the_seed_changes_only_the_bootstrap(run):
    first, second = (json.loads(run(INVENTED, "--json", f"--seed={seed}").out) for seed in (0, 1))
    assert {key for key in first if first[key] != second[key]} == {"c_index", "validation"}


def test_with_no_errors_there_is_no_bootstrap(run):
    faultless = HEADER + "Low,1,1\nHigh,0,0\n"
    assert confidence.NO_VALIDATION in run(faultless).out
    assert json.loads(run(faultless, "--json").out)["c_index"] is None


def test_both_figures_are_drawn(run, tmp_path):
    run(INVENTED, "--plot=curve.svg", "--plot-ratings=ratings.svg")
    assert ">Corrected<" in (tmp_path / "curve.svg").read_text()
    assert ">Very High (41)<" in (tmp_path / "ratings.svg").read_text()


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        (HEADER + "Low,1,1\n3,1,1\n", [], 'On line 3, "3" in column "confidence" is not one of: Low, Medium'),
        (HEADER + "Very Low,1,1\n", [], '"Very Low"'),
        (HEADER + "Low,1,maybe\n", [], "is not a label"),
        (HEADER + "Low,1,\n", [], "No row has"),
        ("confidence,ai\nLow,1\n", [], 'no column "human"'),
        (HEADER + "Low,1,1\n", ["--plot=a.png"], "no curve to draw"),
        (INVENTED, ["--plot=a.gif"], "must end in"),
        (INVENTED, ["--seed=-1"], "0 or more"),
    ],
)
def test_bad_input_names_its_cause(run, text, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run(text, *arguments)
