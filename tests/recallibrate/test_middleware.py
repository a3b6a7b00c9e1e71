import pytest
from django.http import HttpResponse

from recallibrate.middleware import natural_direction


def sent(text, **options):
    return natural_direction(lambda request: HttpResponse(text, **options))(None).text


@pytest.mark.parametrize("control", "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
def test_a_direction_control_leaves_the_text_of_a_page_but_not_its_values_or_a_file(control):
    page = f'<option value="a{control}">a{control}</option> שלום\u200f – “b”'
    assert sent(page) == f'<option value="a{control}">a</option> שלום\u200f – “b”'
    assert sent(page, content_type="text/csv") == page
