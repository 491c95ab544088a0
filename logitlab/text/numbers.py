"""Numbers as they are shown."""

import math

import numpy as np

from logitlab.text.message import say, with_minus

UNDEFINED = say("undefined")


def number(value: float | None, digits: int = 4) -> str:
    """Returns a number to `digits` significant digits. Integers and large values stay whole."""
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
    return with_minus(f"{round(float(value), 6) + 0.0:,.6f}".rstrip("0").rstrip("."))


def fixed(value: float, decimals: int) -> str:
    return with_minus(f"{round(float(value), decimals) + 0.0:.{decimals}f}")


def percent(share: float | None, decimals: int = 1) -> str:
    """Returns a share as a percentage. One between 0 and 1 is never rounded to 0% or 100%."""
    if share is None:
        return str(UNDEFINED)
    least = 10.0 ** -(decimals + 2)
    if 0 < share < least / 2:
        return f"< {least:.{decimals}%}"
    if 1 - least / 2 < share < 1:
        return f"> {1 - least:.{decimals}%}"
    return f"{100 * share:.{decimals}f}".removesuffix("." + "0" * decimals) + "%"


def ratio(log_ratio: float) -> str:
    """Returns an odds ratio from its logarithm. Beyond a million to one, it gives only a bound."""
    if abs(log_ratio) > math.log(1e6):
        return "> 1,000,000" if log_ratio > 0 else "< 0.000001"
    near_one = 0 < abs(log_ratio) < 0.01
    digits = min(12, 2 - math.floor(math.log10(abs(log_ratio)))) if near_one else 4
    return np.format_float_positional(math.exp(log_ratio), digits, fractional=False, trim="-")


def round_step(value: float) -> float:
    """Returns the largest power of ten that is not above the value."""
    return float(10.0 ** math.floor(math.log10(value))) if value > 0 else 1.0


def superscript(whole: int) -> str:
    return str(whole).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def tallied(weight: float) -> str:
    """Returns a number of rows, with a decimal if sampling weights made it fractional."""
    return f"{weight:,.1f}".removesuffix(".0")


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
