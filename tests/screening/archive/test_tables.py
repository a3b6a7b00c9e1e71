"""These fail when a new model or column has not been thought about for the archive. See docs/architecture.md."""

from django.apps import apps
from django.db import models

from screening.archive.shapes import row_shape
from screening.archive.tables import declarations, tables
from screening.models import Project, User


def test_every_model_is_archived_or_left_out_on_purpose():
    ours = [each for each in apps.get_models(include_auto_created=True) if not each.__module__.startswith("django.")]
    named = [table.model for table in tables()] + [model for module in declarations() for model in module.LEFT_OUT]
    assert sorted(each._meta.label for each in named) == sorted(each._meta.label for each in ours)


def test_every_column_that_could_hide_an_id_has_a_shape():
    opaque = models.JSONField | models.BinaryField | models.BigIntegerField
    for table in tables():
        columns = {each.name for each in table.columns if isinstance(each, opaque) and not each.primary_key}
        assert columns <= {*table.shapes, *table.fits} <= {each.name for each in table.columns}, table.name


def test_every_link_can_be_written_in_the_tables_order():
    order = [User, *(table.model for table in tables())]
    for table in tables():
        for column in table.columns:
            if column.related_model:
                assert order.index(column.related_model) < order.index(table.model) or column.null, column


def test_every_table_finds_its_rows_and_can_check_them(db):
    for table in tables():
        assert row_shape(table)
        assert not table.rows(Project(pk=1)).exists()


def test_no_column_is_unique_across_projects():
    """An archive can be imported twice on one site."""
    for table in tables():
        assert not [each for each in table.columns if each.unique and not (each.primary_key or each.is_relation)]
