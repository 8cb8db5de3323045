from leap import is_leap


def test_ordinary_years() -> None:
    assert not is_leap(2023)


def test_ordinary_leap_years() -> None:
    assert is_leap(2024)


def test_centuries() -> None:
    assert not is_leap(1900)
    assert is_leap(2000)
