from types import SimpleNamespace

import pytest

from exposure.corpus.files import patiently


def refusal(status, **headers):
    error = OSError(status)
    error.response = SimpleNamespace(status_code=status, headers=headers)
    return error


@pytest.mark.parametrize(
    ("errors", "waits"),
    [
        ([refusal(503)] * 7, [1, 2, 4, 8, 16, 32]),
        ([refusal(429, ratelimit='"api";r=0;t=55'), refusal(429, **{"retry-after": "9999"}), refusal(404)], [56, 900]),
        ([ValueError()], []),
    ],
)
def test_how_long_is_waited_before_the_last_error_is_raised(monkeypatch, errors, waits):
    waited, left = [], iter(errors)
    monkeypatch.setattr("time.sleep", waited.append)

    def call():
        raise next(left)

    with pytest.raises(type(errors[-1])) as raised:
        patiently(call)
    assert raised.value is errors[-1] and waited == waits
