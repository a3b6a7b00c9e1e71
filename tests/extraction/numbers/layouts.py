"""Invented results, laid out in the ways that journals print them."""

from screening.documents.reading import read_text


def table(*rows, caption="Table 2. Outcomes", note="", text="", headers=1):
    """Cells are parted by |. One that ends in >2 spans two columns, and one that ends in ^2 two rows."""

    def cell(written, tag):
        for mark, name in ((">", "colspan"), ("^", "rowspan")):
            if written[-2:-1] == mark:
                return f'<{tag} {name}="{written[-1]}">{written[:-2]}</{tag}>'
        return f"<{tag}>{written}</{tag}>"

    body = "".join(
        f"<tr>{''.join(cell(each.strip(), 'th' if index < headers else 'td') for each in row.split('|'))}</tr>"
        for index, row in enumerate(rows)
    )
    foot = f"<table-wrap-foot>{note}</table-wrap-foot>"
    return read_text(f"<p>{text}</p><table-wrap><caption>{caption}</caption><table>{body}</table>{foot}</table-wrap>")


ARMS = "Outcome | Warm socks (n = 40) | Usual care (n = 38)"
UNSIZED = "| Warm socks | Usual care"
SD = "Values are mean (SD)."
ENROLLED = "Patients were randomised to warm socks (n = 40) or usual care (n = 38). "

# In each, shivering occurred in 6 of 40 and 15 of 38.
BINARY = {
    "count and percent": table(ARMS, "Nausea | 3 (7.5) | 2 (5.3)", "Shivering | 6 (15.0) | 15 (39.5)"),
    "comparator first": table("| Control (N=38) | Socks (N=40) | P", "Shivering, n (%) | 15 (39%) | 6 (15%) | 0.02"),
    "fractions": table("| Socks | Usual care | RR (95% CI)", "Shivering | 6/40 | 15/38 | 0.38 (0.16 to 0.88)"),
    "fractions and percent": table("| Socks | Usual care", "Shivering, no./total no. (%) | 6/40 (15) | 15/38 (39)"),
    "percent only": table(ARMS, "Shivering | 15% | 39.5%"),
    "percent in the label": table(ARMS, "Shivering (%) | 15 | 39"),
    "percent first": table(ARMS, "Shivering, % (n) | 15.0 (6) | 39.5 (15)"),
    "percent and fraction": table("| Socks | Usual care", "Shivering | 15.0% (6/40) | 39.5% (15/38)"),
    "bare percent and fraction": table("| Socks | Usual care", "Shivering, % (n/N) | 15.0 (6/40) | 39.5 (15/38)"),
    "decimal commas": table(ARMS, "Shivering | 6 (15,0%) | 15 (39,5%)"),
    "columns for n and percent": table(
        "| Socks (n=40)>2 | Usual care (n=38)>2", "| n | % | n | %", "Shivering | 6 | 15.0 | 15 | 39.5", headers=2
    ),
    "columns for N and n": table(
        "| Socks>2 | Usual care>2", "| N | n (%) | N | n (%)", "Shivering | 40 | 6 (15) | 38 | 15 (39)", headers=2
    ),
    "columns for events and total": table(
        "| Socks>2 | Usual care>2", "| Events | Total | Events | Total", "Shivering | 6 | 40 | 15 | 38", headers=2
    ),
    "yes and no": table(ARMS, "Shivering | | ", "No | 34 (85) | 23 (61)", "Yes | 6 (15) | 15 (39)"),
    "present and absent": table(ARMS, "Shivering>3", "Absent | 34 | 23", "Present | 6 | 15"),
    "yes/no in a cell": table(ARMS, "Shivering (yes/no) | 6/34 | 15/23"),
    "arms as rows": table(
        "Group | n | Nausea | Shivering", "Socks | 40 | 3 | 6 (15%)", "Usual care | 38 | 2 | 15 (39%)"
    ),
    "a third arm and a total": table(
        "| Hat (n=41) | Socks (n=40) | Usual care (n=38) | Total (n=119)", "Shivering | 9 | 6 | 15 | 30"
    ),
    "coded groups": table(
        "| Group A (n=38) | Group B (n=40)",
        "Shivering | 15 | 6",
        text="Group A received usual care and group B received warm socks.",
    ),
    "sizes in a row": table("| Socks | Usual care", "No. of patients | 40 | 38", "Shivering | 6 | 15"),
    "sizes under the heading": table("| Socks | Usual care", "| (n = 40) | (n = 38)", "Shivering | 6 | 15"),
    "sizes in the text": table("| Socks | Usual care", "Shivering | 6 (15) | 15 (39)", text=ENROLLED),
    "sizes implied": table("| Socks | Usual care", "Nausea | 21 (52.5) | 9 (23.7)", "Shivering | 6 (15.0) | 15 (39.5)"),
    "a difference between groups of the same name": table(
        "| Socks (n=40) | Usual care (n=38) | Socks - usual care (95% CI)",
        "Shivering | 6 (15.0) | 15 (39.5) | -24 (-43, -5)",
    ),
    "percent and interval": table(ARMS, "Shivering, % (95% CI) | 15.0 (5.7–29.8) | 39.5 (24.0–56.6)"),
    "count, percent and interval": table(ARMS, "Shivering | 6 (15.0; 5.7–29.8) | 15 (39.5; 24.0–56.6)"),
    "patients and episodes": table(ARMS, "Shivering | 6 (15.0) [9] | 15 (39.5) [22]"),
    "a size in words": table("| Socks (40 patients) | Usual care (38 patients)", "Shivering | 6 | 15"),
    "n and percent under the size": table(
        "| Socks | Usual care", "| N = 40 | N = 38", "| n (%) | n (%)", "Shivering | 6 (15) | 15 (39)", headers=3
    ),
    "fewer in this row": table("| Socks (n=45) | Usual care (n=44)", "Shivering | 6/40 (15.0) | 15/38 (39.5)"),
    "a section's own sizes": table(
        "| Socks (n=45) | Usual care (n=44)", "On the ward | n=40 | n=38", "Shivering | 6 (15.0) | 15 (39.5)"
    ),
    "subgroups below": table(
        ARMS, "Shivering | 6 (15.0) | 15 (39.5)", "Shivering in men | 2 (5.0) | 9 (23.7)", "Severe shivering | 1 | 2"
    ),
    "a total after the periods": table(ARMS, "Shivering>3", "0-2 h | 4 | 9", "2-24 h | 2 | 6", "Total | 6 | 15"),
    "at baseline too": table(
        "| Socks (n=40)>2 | Usual care (n=38)>2",
        "| Baseline | 6 months | Baseline | 6 months",
        "Shivering, n (%) | 20 (50) | 6 (15) | 19 (50) | 15 (39)",
        headers=2,
    ),
    "percent, then n of N": read_text("Shivering was 15% (n = 6/40) with socks and 39% (n = 15/38) with usual care."),
    "percent, then n": read_text(f"{ENROLLED}Shivering was 15% (n = 6) with socks and 39% (n = 15) with usual care."),
    "count, percent, of": read_text(
        "In all, 6 (15%) of 40 in the socks group and 15 (39%) of 38 controls had shivering."
    ),
    "a sentence": read_text("Shivering occurred in 6 of 40 patients given warm socks and 15 of 38 given usual care."),
    "versus": read_text(f"{ENROLLED}Shivering was rarer with socks than with usual care (15.0% vs. 39.5%, p = 0.02)."),
    "respectively": read_text(
        f"{ENROLLED}Shivering occurred in 15 (39%) and 6 (15%) of the usual care and socks groups, respectively."
    ),
    "three respectively": read_text(
        "Shivering occurred in 9/41, 6/40 and 15/38 of the hat, socks and usual care groups, respectively."
    ),
    "spelled out": read_text(
        f"{ENROLLED}Six patients (15%) in the socks group and 15 (39%) in the control group had shivering."
    ),
    "yes and no with no size": table(UNSIZED, "Shivering>3", "Yes | 6 | 15", "No | 34 | 23"),
    "yes/no in a cell with no size": table(UNSIZED, "Shivering (yes/no) | 6/34 | 15/23"),
    "yes and no across": table("| Shivering>2", "| Yes | No", "Socks | 6 | 34", "Usual care | 15 | 23", headers=2),
    "one or more episodes": table(ARMS, "Patients with ≥1 episode of shivering | 6 (15.0) | 15 (39.5)"),
    "overall and by subgroup": table(
        "| Overall>2 | Mild>2",
        "| Socks (n=40) | Control (n=38) | Socks (n=32) | Control (n=30)",
        "Shivering | 6 | 15 | 2 | 7",
        headers=2,
    ),
    "a sentence for each arm": read_text(
        "With warm socks, 6 of 40 patients (15%) had shivering. With usual care, 15 of 38 (39%) had shivering."
    ),
    "arm before": read_text(f"{ENROLLED}Shivering was rare (socks, n = 6 [15%]; usual care, n = 15 [39%])."),
}

# In each, pain was 2.4 (SD 1.1) in 40 and 3.6 (SD 1.4) in 38.
CONTINUOUS = {
    "plus or minus": table(ARMS, "Comfort | 7.0 ± 2.0 | 6.1 ± 1.9", "Pain | 2.4 ± 1.1 | 3.6 ± 1.4", note="Mean ± SD."),
    "times under arms": table(
        "| Socks (n=40)>2 | Usual care (n=38)>2",
        "| Pre | Post | Pre | Post",
        "Pain | 5.1 (1.2) | 2.4 (1.1) | 5.0 (1.3) | 3.6 (1.4)",
        note=SD,
        headers=2,
    ),
    "arms under times": table(
        "| Baseline>2 | Week 4>2",
        "| Socks (n=42) | Control (n=41) | Socks (n=40) | Control (n=38)",
        "Pain | 5.1 (1.2) | 5.0 (1.3) | 2.4 (1.1) | 3.6 (1.4)",
        note=SD,
        headers=2,
    ),
    "times as rows": table(
        ARMS,
        "Pain>3",
        "Baseline | 5.1 (1.2) | 5.0 (1.3)",
        "2 weeks | 3.0 (1.2) | 3.9 (1.5)",
        "3 months | 2.4 (1.1) | 3.6 (1.4)",
        "Change | -2.7 (1.0) | -1.4 (1.2)",
        note=SD,
    ),
    "arms as rows": table(
        "Measure | Group | Before | After",
        "Pain^2 | Socks (n=40) | 5.1 (1.2) | 2.4 (1.1)",
        "Usual care (n=38) | 5.0 (1.3) | 3.6 (1.4)",
        "Comfort^2 | Socks (n=40) | 3.1 (1.2) | 7.4 (1.0)",
        "Usual care (n=38) | 3.0 (1.3) | 6.6 (1.3)",
        note=SD,
    ),
    "outcome in the caption": table(
        "Group | Baseline | Day 2",
        "Socks (n=40) | 5.1 ± 1.2 | 2.4 ± 1.1",
        "Usual care (n=38) | 5.0 ± 1.3 | 3.6 ± 1.4",
        caption="Table 3. Pain (mean ± SD)",
    ),
    "columns for n, mean and SD": table(
        "| Socks>3 | Usual care>3",
        "| n | Mean | SD | n | Mean | SD",
        "Pain | 40 | 2.4 | 1.1 | 38 | 3.6 | 1.4",
        headers=2,
    ),
    "n after the mean": table(
        "| Socks>2 | Usual care>2",
        "| Mean (SD) | n | Mean (SD) | n",
        "Pain | 2.4 (1.1) | 40 | 3.6 (1.4) | 38",
        headers=2,
    ),
    "rows for n, mean and median": table(
        "| Socks | Usual care",
        "Pain>3",
        "N | 40 | 38",
        "Mean (SD) | 2.4 (1.1) | 3.6 (1.4)",
        "Median (range) | 2 (0-6) | 3 (0-8)",
    ),
    "SD on the next line": table(ARMS, "Pain | 2.4 | 3.6", "| (1.1) | (1.4)", note=SD),
    "SD in the next cell": table("| Socks (n=40)>2 | Usual care (n=38)>2", "Pain | 2.4 | (1.1) | 3.6 | (1.4)"),
    "a cell for the sign": table("| Socks (n=40)>3 | Usual care (n=38)>3", "Pain | 2.4 | ± | 1.1 | 3.6 | ± | 1.4"),
    "n in the last row": table("| Socks | Usual care", "Pain | 2.4 (1.1) | 3.6 (1.4)", "N | 40 | 38", note=SD),
    "a bare n in the heading": table("| Socks (40) | Usual care (38)", "Pain | 2.4 (1.1) | 3.6 (1.4)", note=SD),
    "a column of weeks": table(
        "Measure | Week | Socks (n=40) | Usual care (n=38)",
        "Pain^2 | 4 | 3.0 (1.2) | 3.9 (1.5)",
        "12 | 2.4 (1.1) | 3.6 (1.4)",
        note=SD,
    ),
    "n in the cell": table("| Socks | Usual care", "Pain | 2.4 (1.1) [n=40] | 3.6 (1.4) [n=38]", note=SD),
    "n in brackets": table("Mean ± SD (n) | Socks | Usual care", "Pain | 2.4 ± 1.1 (40) | 3.6 ± 1.4 (38)"),
    "n in the row's label": table("| Socks | Usual care", "Pain (n = 40/38) | 2.4 (1.1) | 3.6 (1.4)", note=SD),
    "SE": table(ARMS, "Pain | 2.4 ± 0.174 | 3.6 ± 0.227", note="Data are means ± SEM."),
    "SE named elsewhere": table(ARMS, "Pain | 2.4 ± 0.174 | 3.6 ± 0.227", text="Results are given as mean ± SE."),
    "CI": table(ARMS, "Pain, mean (95% CI) | 2.4 (2.05 to 2.75) | 3.6 (3.14–4.06)"),
    "CI in a column": table(
        "| Socks (n=40)>2 | Usual care (n=38)>2",
        "| Mean | 95% CI | Mean | 95% CI",
        "Pain | 2.4 | 2.05, 2.75 | 3.6 | (3.14, 4.06)",
        headers=2,
    ),
    "a range beside": table(ARMS, "Pain | 2.4 ± 1.1 (0–6) | 3.6 ± 1.4 (1–8)", note="Mean ± SD (range)."),
    "SD and SE columns": table(
        "| Socks (n=40)>3 | Usual care (n=38)>3",
        "| Mean | SD | SE | Mean | SD | SE",
        "Pain | 2.4 | 1.1 | 0.17 | 3.6 | 1.4 | 0.23",
        headers=2,
    ),
    "n, mean and SD across": table(
        "Measure | Group | N | Mean | Std. Deviation", "Pain^2 | Socks | 40 | 2.4 | 1.1", "Control | 38 | 3.6 | 1.4"
    ),
    "n for each time": table(
        "| Socks>2 | Usual care>2",
        "Pain | n | Mean (SD) | n | Mean (SD)",
        "Baseline | 44 | 5.1 (1.2) | 43 | 5.0 (1.3)",
        "Week 8 | 40 | 2.4 (1.1) | 38 | 3.6 (1.4)",
        headers=2,
    ),
    "SD beside, SE for the difference": table(
        f"{ARMS} | Difference (SE)", "Pain | 2.4 (1.1) | 3.6 (1.4) | -1.2 (0.3)", note="SE, standard error."
    ),
    "both in the note": table(
        ARMS, "Pain | 2.4 (1.1) | 3.6 (1.4)", note="Mean (SD) or median (IQR). SE, standard error."
    ),
    "mean and median": table(ARMS, "Pain, mean (SD) [median] | 2.4 (1.1) [2] | 3.6 (1.4) [4]"),
    "a difference beside": table(f"{ARMS} | Difference (95% CI)", "Pain | 2.4 (1.1) | 3.6 (1.4) | -1.2 (-1.8, -0.6)"),
    "a sentence": read_text(f"{ENROLLED}Mean pain was 2.4 (SD 1.1) with warm socks and 3.6 (SD 1.4) with usual care."),
    "sizes in a note": table(UNSIZED, "Pain | 2.4 (1.1) | 3.6 (1.4)", note=f"{SD} Usual care, n = 38; socks, n = 40."),
    "sizes in the row's note": table(
        "| Socks (n=45) | Usual care (n=44)",
        "Painᵃ | 2.4 (1.1) | 3.6 (1.4)",
        note=f"{SD} ᵃn = 40 for socks and n = 38 for usual care.",
    ),
    "sizes in each cell's note": table(UNSIZED, "Pain | 2.4 (1.1)ᵃ | 3.6 (1.4)ᵇ", note=f"{SD} ᵃn = 40. ᵇn = 38."),
    "sizes in order": table(
        UNSIZED,
        "Pain | 2.4 (1.1) | 3.6 (1.4)",
        note=SD,
        text="There were 38 and 40 patients in the usual care and socks groups, respectively.",
    ),
    "n before the mean": table(UNSIZED, "Pain, mean (SD) | n = 40 2.4 (1.1) | n = 38 3.6 (1.4)"),
    "n after a comma": table(UNSIZED, "Pain, mean (SD), n | 2.4 (1.1), 40 | 3.6 (1.4), 38"),
    "a column of cases": table("Group | Cases | Pain", "Observation | 40 | 2.4±1.1", "Control | 38 | 3.6±1.4"),
    "initials": table("| Group U (n=38) | Group S (n=40)", "Pain | 3.6 (1.4) | 2.4 (1.1)", note=SD),
    "a bare scale": table(ARMS, "VAS | 2.4 (1.1) | 3.6 (1.4)", note=SD),
    "from and to": read_text(
        f"{ENROLLED}In the socks group, pain fell from 5.1 (SD 1.2) at baseline to 2.4 (SD 1.1) at 6 weeks, and in "
        "the control group from 5.0 (SD 1.3) to 3.6 (SD 1.4)."
    ),
    "M and SD": read_text(
        f"{ENROLLED}The control group had more pain (M = 3.6, SD = 1.4) than the socks group (M = 2.4, SD = 1.1)."
    ),
}
