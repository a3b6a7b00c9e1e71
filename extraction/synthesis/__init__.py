"""A project's meta-analyses, on a page, in files and in the report."""
