"""A formula as MathML, which browsers typeset without a library."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from html import escape

from logitlab.text.escaping import isolated
from logitlab.text.formula import Formula

SYMBOL = re.compile(r"\d+(?:[.,]\d+)*|[A-Za-z]{2,}|[₀-₉ᵢⱼₖ]+|[⁰¹²³⁴-⁹⁻ᵀ]+|.")
FIGURE = re.compile(r"[−+]?[\d.,]+(e[−+]\d+)?%?")
SCRIPTS = {"<sub>": "msub", "<super>": "msup"}  # by how Unicode decomposes a character
BREAKS_BEFORE = {"=", "+", "−", "×", "←"}
SPACE = '<mspace width="0.25em"></mspace>'


@dataclass(frozen=True)
class Atom:
    """One MathML element."""

    markup: str
    symbol: str = ""  # as the template writes it. A value has none, so it is never notation.
    bare: str = ""  # a group without its brackets

    @property
    def operand(self) -> str:
        return self.bare or self.markup


def mathml(formula: Formula) -> str:
    """The formula with a <math> for each term of a sum, since browsers break no line in one."""
    terms: list[list[Atom]] = []
    for word in _words(_atoms(formula)):
        if not terms or word.symbol in BREAKS_BEFORE:
            terms.append([])
        terms[-1].append(word)
    return " ".join(f"<math>{_spaced(term)}</math>" for term in terms)


def _atoms(formula: Formula) -> Iterator[Atom]:
    for literal, value in formula.pieces():
        yield from _notation(literal)
        if isinstance(value, Formula):
            yield from _atoms(value)
        elif text := str(value):
            tag = "mn" if FIGURE.fullmatch(text) else "mtext"
            yield Atom(f"<{tag}>{escape(isolated(text))}</{tag}>")


@cache
def _notation(literal: str) -> list[Atom]:
    return [Atom(_element(symbol), symbol) for symbol in SYMBOL.findall(literal)]


@cache
def _element(symbol: str) -> str:
    text = escape(unicodedata.normalize("NFKC", symbol) if _script(symbol) else symbol)
    if FIGURE.fullmatch(text):
        return f"<mn>{text}</mn>"
    if not text.isalpha():
        return f'<mo lspace="0" rspace="0" stretchy="false">{text}</mo>'
    # A plain <mi> swaps its letter for an italic one that only mathematical fonts have.
    # Greek stays upright, as in the sentences around it: an italic θ can be another letter, ϑ.
    slant = ' class="variable"' if len(text) == 1 and text.isascii() else ""
    return f'<mi mathvariant="normal"{slant}>{text}</mi>'


@cache
def _script(symbol: str) -> str | None:
    return SCRIPTS.get(unicodedata.decomposition(symbol[0]).partition(" ")[0]) if symbol else None


def _words(atoms: Iterator[Atom]) -> list[Atom]:
    """Joins the atoms between spaces into words, reading as far as the closing bracket."""
    runs: list[list[Atom]] = [[]]
    for atom in atoms:
        if atom.symbol == ")":
            break
        if atom.symbol == " ":
            runs.append([])
        else:
            _attach(runs[-1], _group(atoms) if atom.symbol == "(" else atom)
    return _with_fractions(_joined(run) for run in runs if run)


def _group(atoms: Iterator[Atom]) -> Atom:
    inner = f"<mrow>{_spaced(_words(atoms))}</mrow>"
    return Atom(f"<mrow>{_element('(')}{inner}{_element(')')}</mrow>", bare=inner)


def _attach(run: list[Atom], atom: Atom) -> None:
    tag = _script(atom.symbol)
    if run and run[-1].symbol == "^":
        run.pop()
        tag = "msup"
    run.append(Atom(f"<{tag}>{run.pop().markup}{atom.operand}</{tag}>") if tag else atom)


def _joined(run: list[Atom]) -> Atom:
    return run[0] if len(run) == 1 else Atom(f"<mrow>{''.join(each.markup for each in run)}</mrow>")


def _with_fractions(words: Iterator[Atom]) -> list[Atom]:
    found: list[Atom] = []
    for word in words:
        if word.symbol == "/":
            found.append(Atom(f"<mfrac>{found.pop().operand}{next(words).operand}</mfrac>"))
        else:
            found.append(word)
    return found


def _spaced(words: list[Atom]) -> str:
    return SPACE.join(word.markup for word in words)
