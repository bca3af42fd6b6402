from hypothesis import given
from hypothesis import strategies as st

from training.windows import windows


@given(length=st.integers(0, 400), margin=st.integers(0, 12), room=st.integers(1, 60))
def test_windows_keep_every_position_once_with_its_context(length, margin, room):
    size = 2 * margin + room
    sequence = list(range(length))
    found = windows(length, size, margin)
    assert [item for window in found for item in sequence[window.read][window.kept]] == sequence
    for window in found:
        assert window.end - window.start <= size
        assert window.start <= max(window.keep_start - margin, 0)
        assert window.end >= min(window.keep_end + margin, length)
