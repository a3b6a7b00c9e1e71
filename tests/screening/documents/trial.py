"""An invented trial, as JATS and as the PDF that Chromium prints of it."""

TITLE = "Warm socks for cold feet after surgery: an invented randomised trial"
DOI = "10.5555/socks.2031.7"
ABSTRACT = (
    "We randomly assigned 82 patients to warm socks (n = 42) or usual care (n = 40). Shivering occurred in 6 of 42 "
    "patients (14.3%) in the warm socks group and in 15 of 40 patients (37.5%) in the usual care group."
)
RESULTS = "Two patients in each group went home early and were not asked about their pain on the ward. " * 4
CAPTION = "Pain on the ward"
TABLE = """<table>
<thead>
<tr><th rowspan="2">Outcome</th><th colspan="2">Warm socks (n = 40)</th><th colspan="2">Usual care (n = 38)</th></tr>
<tr><th>Baseline</th><th>Day 2</th><th>Baseline</th><th>Day 2</th></tr>
</thead><tbody>
<tr><td>Pain at rest</td><td>5.1 (1.2)</td><td>2.4 (1.1)<sup>a</sup></td><td>5.0 (1.3)</td><td>3.6 (1.4)</td></tr>
<tr><td>Pain on walking to the end of the ward and back again</td>
<td>6.8 (1.5)</td><td>4.0 (1.6)</td><td>6.9 (1.4)</td><td>4.7 (1.8)</td></tr>
<tr><td>Comfort</td><td>3.3 (0.9)</td><td></td><td>3.1 (0.8)</td><td>&#x2212;0.4 (0.7)</td></tr>
</tbody></table>"""
FOOTNOTE = "Values are mean (SD)."

JATS = f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS (Z39.96) Journal Publishing DTD v1.3//EN" "JATS-journalpublishing1-3.dtd">
<article><front><article-meta>
<article-id pub-id-type="doi">{DOI}</article-id><title-group><article-title>{TITLE}</article-title></title-group>
<abstract><p>{ABSTRACT}</p></abstract>
</article-meta></front>
<body><sec><title>Results</title><p>{RESULTS}
<table-wrap><label>Table 1</label><caption><p>{CAPTION}</p></caption>{TABLE}
<table-wrap-foot><p>{FOOTNOTE}</p></table-wrap-foot></table-wrap></p>
<fig><label>Figure 1</label><caption><p>Skin temperature by group</p></caption><graphic/></fig>
</sec></body>
<back><ref-list><ref><article-title>Another trial</article-title></ref></ref-list></back></article>"""

PAGE = f"""<meta charset="utf-8">
<style>body {{ font: 10pt serif }} table {{ width: 100%; font-size: 9pt }} td {{ padding: 2pt 6pt; text-align: center }}
td:first-child {{ width: 28%; text-align: left }} div {{ columns: 2; text-align: justify }}</style>
<p>Journal of Invented Trials. https://doi.org/{DOI}</p><h1>{TITLE}</h1>
<div><h3>Abstract</h3><p>{ABSTRACT}</p><h3>Results</h3><p>{RESULTS}</p></div>
<section><p>Table 1. {CAPTION}</p>{TABLE}<p style="font-size: 8pt">{FOOTNOTE}</p></section>"""


def plain_pdf(drawn):
    """One page, uncompressed, with the font /F. PDFium rebuilds the missing index."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F{font}>>>>/Contents 4 0 R>>",
        f"<<>>stream\n{drawn}endstream",
    ]
    body = "".join(f"{number} 0 obj{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>".encode()
