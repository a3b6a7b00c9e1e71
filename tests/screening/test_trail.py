from tests.screening.team import QUESTION, table


def test_the_trail_holds_settings_votes_rulings_and_undos_in_order(lead, reviewer, few):
    lead.post("criteria", title="Music", question=QUESTION, inclusion="Adults", reasons="Too small")
    lead.post("apply-target", target=90)
    reviewer.decide(few[0], "maybe", note="=SUM(A1)\nA second line")
    lead.rule("abstract", "exclude", reason="Too small")
    lead.undo()
    rows = table(reviewer.get("export-trail"))
    assert [row["time"] for row in rows] == sorted(row["time"] for row in rows)
    said = "\n".join(row["text"] for row in rows)
    assert all(text in said for text in ("Created", "Imported 12", "reasons to: Too small", "Adults", "target to 90%"))
    vote, ruling, undo = rows[-3:]
    assert (vote["who"], vote["kind"], vote["note"]) == ("Reviewer", "vote", "'=SUM(A1)\nA second line")
    assert (ruling["kind"], ruling["overrules"], undo["undoes"]) == ("ruling", vote["id"], ruling["id"])
    assert "Adults" in reviewer.text("trail", show="criteria")


def test_a_search_can_be_marked_as_the_previous_versions(lead, few):
    upload = lead.project.uploads.get()
    lead.post("upload", upload.pk, source="Embase", earlier="on")
    assert lead.project.uploads.get().earlier
    assert "Embase, no date, for the previous version" in lead.text("trail")


def test_the_ais_view_stays_out_of_the_trail_while_its_record_awaits_a_vote(lead, few):
    def views():
        row = next(row for row in table(lead.get("export-trail")) if row["kind"] == "vote")
        pages = lead.text("trail", show="decisions"), lead.text("record", few[0])
        return row["ai_vote"], row["probability"], row["lane"], ["AI's vote:" in page for page in pages]

    lead.post("choose-modes", abstract="ai", text="single")
    lead.decide(few[0], "include")
    lead.project.decisions.update(ai_vote="include", entry=[few[0], "random", "include", 0.75])
    assert views() == ("include", "0.75000", "random", [True, True])
    lead.undo()
    assert views() == ("", "", "", [False, False])
    lead.decide(few[0], "include")
    assert views() == ("include", "0.75000", "random", [True, True])
