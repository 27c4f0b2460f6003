import pytest

from mtlbook.teaching import show_source


def double(x):
    """Double a number.

    The rest of this is left out.
    """
    return 2 * x  # ``` cannot close the block


def test_the_real_source_is_shown_with_a_short_docstring(shown):
    show_source(double)
    code = (
        'def double(x):\n    """Double a number."""\n    return 2 * x  # ``` cannot close the block'
    )
    assert shown[0]["text/markdown"] == f"``````python\n{code}\n``````"


def test_a_builtin_has_no_source():
    with pytest.raises(ValueError, match="written in Python"):
        show_source(len)
