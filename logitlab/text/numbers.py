"""Numbers as they are shown."""

import math
import sys

import numpy as np

from logitlab.text.message import say, with_minus

UNDEFINED = say("undefined")


class Numeral(str):
    """A number as it is shown, which still has its unrounded `value`."""

    value: float


class Tidied(float):
    """A number without its floating-point error, which still has its unrounded `value`."""

    value: float


def numeral(text: str, value: float | None) -> Numeral:
    written = Numeral(text)
    written.value = math.nan if value is None else value
    return written


def tidied(value: float) -> Tidied:
    """Returns the value to nine decimals, so that 1e-17 is shown as 0."""
    tidy = Tidied(round(float(value), 9))
    tidy.value = float(value)
    return tidy


def number(value: float | None, digits: int = 4) -> str:
    """Returns a number to `digits` significant digits. Integers and large values stay whole."""
    return numeral(_significant(value, digits), value)


def _significant(value: float | None, digits: int) -> str:
    if value is None or math.isnan(value):
        return str(UNDEFINED)
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if isinstance(value, int | np.integer) or 10 ** (digits - 1) <= abs(value) < 1e12:
        return with_minus(f"{value:,.0f}")
    if 1e-6 <= abs(value) < 1e-4:
        return with_minus(np.format_float_positional(value, digits, fractional=False, trim="-"))
    return with_minus(f"{value + 0.0:,.{digits}g}")


def exact(value: float) -> str:
    """Returns up to six decimals without trailing zeros, for arithmetic that is checked by hand."""
    text = f"{round(float(value), 6) + 0.0:,.6f}".rstrip("0").rstrip(".")
    return numeral(with_minus(text), value)


def fixed(value: float, decimals: int) -> str:
    return numeral(with_minus(f"{round(float(value), decimals) + 0.0:.{decimals}f}"), value)


def percent(share: float | None, decimals: int = 1) -> str:
    """Returns a share as a percentage. One between 0 and 1 is never rounded to 0% or 100%."""
    if share is None:
        return number(None)
    least = 10.0 ** -(decimals + 2)
    if 0 < share < least / 2:
        return numeral(f"< {least:.{decimals}%}", share)
    if 1 - least / 2 < share < 1:
        return numeral(f"> {1 - least:.{decimals}%}", share)
    return numeral(f"{100 * share:.{decimals}f}".removesuffix("." + "0" * decimals) + "%", share)


def ratio(log_ratio: float) -> Numeral:
    """Returns an odds ratio from its logarithm. Beyond a million to one, it gives only a bound."""
    value = math.inf if log_ratio > math.log(sys.float_info.max) else math.exp(log_ratio)
    if abs(log_ratio) > math.log(1e6):
        return numeral("> 1,000,000" if log_ratio > 0 else "< 0.000001", value)
    near_one = 0 < abs(log_ratio) < 0.01
    digits = min(12, 2 - math.floor(math.log10(abs(log_ratio)))) if near_one else 4
    return numeral(np.format_float_positional(value, digits, fractional=False, trim="-"), value)


def round_step(value: float) -> float:
    """Returns the largest power of ten that is not above the value."""
    return float(10.0 ** math.floor(math.log10(value))) if value > 0 else 1.0


def superscript(whole: int) -> str:
    return str(whole).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def p_value(p: float, decimals: int = 3) -> str:
    least = 10.0**-decimals
    return numeral(f"< {least:.{decimals}f}" if p < least else f"{p:.{decimals}f}", p)


def tallied(weight: float) -> str:
    """Returns a number of rows, with a decimal if sampling weights made it fractional."""
    return numeral(f"{weight:,.1f}".removesuffix(".0"), weight)


def date_text(days: float, *, with_time: bool = False) -> str:
    """Days since 1970 as 2024-01-31, or as 2024-01-31 13:05."""
    seconds = np.datetime64(round(float(np.clip(days, -719_162, 2_932_896)) * 86_400), "s")
    text = str(seconds).replace("T", " ")
    return text.removesuffix(":00") if with_time else text[:10]


def with_unit(amount: str, unit: str) -> str:
    """An amount as people write it: 12 kg, 45세, 76% or $5."""
    if unit and unit in "$€£¥₩":
        return f"−{unit}{amount[1:]}" if amount.startswith("−") else unit + amount
    is_spaced = unit[:1].isalpha() and not "가" <= unit[0] <= "힣"
    return f"{amount} {unit}" if is_spaced else amount + unit
