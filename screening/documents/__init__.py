"""Full texts as headings, paragraphs and tables. Plain Python, with no Django."""
