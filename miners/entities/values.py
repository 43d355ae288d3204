"""Numbers, amounts of money, percentages and measures, with their values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from miners.entities.entity import Entity
from miners.entities.language_rules import any_of, lower_case, meanings, phrases, section
from miners.entities.numerals import Number, Numerals

_SIGNS = "$€£¥₹₽"
_DOLLAR_SIGN = "$"
_CONTEXT = 24
_MOST_WORDS = 12
"""Of one number."""
_HIGHEST_SCORE = 100
_WORD_BEFORE = re.compile(r"([^\W\d_]+\.?º?|[#§\d]) ?\Z")
_WORD_AFTER = re.compile(r" {1,2}[^\W\d_]")
_DIGITS_AFTER = re.compile(r"\)? ?-? ?\d")
_ASIDE = re.compile(r"(?<=[^\W\d_], )\d\d?[,;]")


class _Measure(NamedTuple):
    currency: str | None = None
    unit: str | None = None


_NO_MEASURE = _Measure()


@dataclass(frozen=True)
class _Grammar:
    pattern: re.Pattern[str]
    decimal_mark: str
    numerals: Numerals
    currencies: dict[str, str]
    units: dict[str, str]
    cased_units: dict[str, str]
    not_units: frozenset[str]
    dollar_sign_units: frozenset[str]
    labels: frozenset[str]


def find_values(text: str, language: str) -> Iterator[Entity]:
    grammar = _grammar(language)
    for match, number in _matches(lower_case(text), grammar):
        unit = text[match.start("unit") : match.end("unit")]
        if unit in grammar.not_units and not match["sign"]:
            continue  # "5G"
        if match["upper"]:
            yield from _range(text, match, number, unit, grammar)
        elif _is_value(text, match, number.is_scaled, measure := _measure(match["sign"], unit, grammar), grammar):
            yield _value(match.span(), -number.value if match["minus"] else number.value, None, measure)


def parse_number(digits: str, decimal_mark: str) -> Decimal:
    """The value of `1.234,5` or `1,234.5`. The language's decimal mark settles only what could be either."""
    *groups, last = re.split(r"[.,]", re.sub(r"[ '’]", "", digits))
    marks = re.findall(r"[.,]", digits)
    if len(marks) == 1:
        has_fraction = marks[0] == decimal_mark or len(last) != 3 or len(groups[0]) > 3 or groups[0] == "0"
    else:
        has_fraction = len(set(marks)) == 2
    return Decimal("".join(groups) + ("." if has_fraction else "") + last)


def _matches(lower: str, grammar: _Grammar) -> Iterator[tuple[re.Match[str], Number]]:
    """Each match with its first number. One that runs on into a second, as "two million and three" does, is cut."""
    position = 0
    while match := grammar.pattern.search(lower, position):
        position = match.end()
        if not (match["number"] or match["more"] or match["sign"] or match["unit"] or match["upper"]):
            continue  # a lone numeral, which is mostly an article
        while match and (number := _number(match, grammar)).cut is not None:
            position = number.cut
            match = grammar.pattern.match(lower, match.start(), position)
        if match:
            yield match, number


def _number(match: re.Match[str], grammar: _Grammar) -> Number:
    first = parse_number(match["number"] or grammar.numerals.values[match["numeral"]], grammar.decimal_mark)
    return grammar.numerals.read(first, match.string, *match.span("more")) if match["more"] else Number(first, False)


def _range(text: str, match: re.Match[str], number: Number, unit: str, grammar: _Grammar) -> Iterator[Entity]:
    """One value if two numbers rise and measure the same thing. Otherwise one for each, unless they are a score."""
    amount, upper = number.value, parse_number(match["upper"], grammar.decimal_mark)
    first = _Measure(unit="%") if match["percent"] else _measure(match["sign"], "", grammar)
    second = _measure(match["upper_sign"], unit, grammar)
    if match["sign"] == _DOLLAR_SIGN and (second.currency or second.unit in grammar.dollar_sign_units):
        first = second if match["upper_sign"] in (None, _DOLLAR_SIGN) else first  # "$5 to $10 pesos"
    is_alike = first in (second, _NO_MEASURE) or bool(first.currency and second == _NO_MEASURE)
    if match["upper_scale"]:
        scale = Decimal(10) ** int(grammar.numerals.powers[match["upper_scale"].strip()])
        if is_alike and not number.is_scaled and amount <= upper:  # "2 to 3 million", not "500 to 2 million"
            amount *= scale
        upper *= scale
    amount = -amount if match["minus"] else amount
    measure = second if first == _NO_MEASURE else first
    if not _is_value(text, match, number.is_scaled or bool(match["upper_scale"]), measure, grammar):
        return
    if is_alike and amount < upper:
        yield _value(match.span(), amount, upper, measure)
        return
    is_bare = first == _NO_MEASURE and not number.is_scaled
    if not (is_bare and (match["dash"] or (second == _NO_MEASURE and amount < _HIGHEST_SCORE))):
        yield _value(match.span("first"), amount, None, measure)
        yield _value((match.start("second"), match.end()), upper, None, second)


def _measure(sign: str | None, unit: str, grammar: _Grammar) -> _Measure:
    """What a number measures, by the sign before it and by the word after it, as that is written."""
    word = lower_case(unit)
    currency, code = grammar.currencies.get(word), grammar.cased_units.get(unit) or grammar.units.get(word)
    # Many currencies are written with a dollar sign, so a word says more: "$500 pesos".
    if sign and not (sign == _DOLLAR_SIGN and (currency or code in grammar.dollar_sign_units)):
        return _Measure(grammar.currencies[sign])
    return _Measure(currency) if currency else _Measure(unit=code)


def _is_value(text: str, match: re.Match[str], is_scaled: bool, measure: _Measure, grammar: _Grammar) -> bool:
    if is_scaled or measure.currency or measure.unit == "%" or measure.unit in grammar.dollar_sign_units:
        return True
    return bool(match["number"] and (measure.unit or _is_quantity(text, match, grammar)))


def _value(span: tuple[int, int], amount: Decimal, upper: Decimal | None, measure: _Measure) -> Entity:
    details = {"amount": _plain(amount), "upper": None if upper is None else _plain(upper)}
    return Entity("Value", *span, {**details, "currency": measure.currency, "unit": measure.unit})


def _plain(amount: Decimal) -> int | float:
    """An integer if the amount is whole and a store's 64 bits hold it."""
    return int(amount) if abs(amount) < 2**63 and amount == int(amount) else float(amount)


def _is_quantity(text: str, match: re.Match[str], grammar: _Grammar) -> bool:
    """Whether a bare number in running text counts something, and is no label, code or telephone number."""
    start, end = match.span()
    number = match["number"]
    if number.isdigit() and (len(number) > 7 or number[0] == "0" or (len(number) > 2 and "-" in match[0])):
        return False
    found = _WORD_BEFORE.search(text, max(0, start - _CONTEXT), start)
    before = found[1] if found else ""
    if _DIGITS_AFTER.match(text, end) or before.isdigit() or before.lower() in grammar.labels:
        return False
    if after := _WORD_AFTER.match(text, end):
        return after[0][-1].islower() or not before[:1].isupper()
    opens_line = start == 0 or text[start - 1] in "\n\t"
    return before.islower() or not (number.isdigit() or opens_line) or bool(_ASIDE.match(text, start))


@cache
def _grammar(language: str) -> _Grammar:
    rules = section(language, "values")
    numerals, multipliers, money_multipliers, currencies, units = (
        meanings(rules[name]) for name in ("numerals", "multipliers", "money_multipliers", "currencies", "units")
    )
    bounds, between, to, of = (any_of(phrases(rules[name])) for name in ("bounds", "between", "to", "of"))
    grouped = "|".join(rf"(?:{re.escape(mark)}\d{{3}}){{1,5}}" for mark in ".,'’" + rules["other_group_marks"])
    number = rf"(?:[1-9]\d{{0,2}}(?:{grouped})(?!\d)|\d{{1,15}})(?:[.,]\d{{1,9}})?"
    numeral = any_of(numerals)
    # The m of "$5m" and "5 M€" is a million, and that of "5m" a metre.
    scale = rf"\ ?(?:{any_of(multipliers)}|{any_of(money_multipliers)}(?(sign)|(?=[{_SIGNS}])))(?!\w)"
    numeral_ends = rf"(?:(?![^ -])|(?={any_of(multipliers)}(?!\w)))"  # "ventimila" is one word
    signs = [phrase for phrase in currencies if phrase[-1] in _SIGNS or phrase.upper() in rules["currencies"]]
    sign = any_of([*signs, *phrases(rules["leading_currencies"])])
    half = rf"\ {any_of(phrases(rules['and_a_half']))}(?!\w)"
    unit = any_of([*currencies, *units])
    conjunction = rf"\ {rules['and']}\ "
    plus = rf"(?(between)(?!)){conjunction}"
    addend = any_of(numerals.keys() - phrases(rules["articles"]))
    figures = rf"|{plus}\d{{1,3}}(?={scale})" if rules["adds_figures"] else ""
    # A numeral follows figures only after a multiplier: "2 mil e quinhentos".
    more = rf"{scale}|{half}|(?<!\d)(?:(?:[ -]|{plus}){addend}(?!\w){figures})"
    pattern = rf"""
        (?<![\w@])(?=\S)(?<!\w[.,:/-])
        (?:{bounds}\ |(?P<between>{between})\ (?=.{{1,30}}?{conjunction}\S{{0,4}}?\d))?
        (?P<first>
            (?P<minus>[-−](?<![^ (].)(?<!\d\ .))?
            (?:(?P<sign>{sign})\ ?)?
            (?:(?P<number>{number})|(?P<numeral>{numeral}){numeral_ends})
            (?P<more>(?:{more}){{0,{_MOST_WORDS}}})
            (?P<percent>%)?
        )
        (?:
            (?(between){conjunction}|(?:(?P<dash>[-–])|\ {to}\ ))
            (?P<second>(?:(?P<upper_sign>{sign})\ ?)?(?P<upper>{number}))(?P<upper_scale>{scale})?
        |(?(percent)(?!)))
        (?:\.?[ºª](?!c)|['’](?!\w)|(?:,[-–]{{1,2}})?[ -]?(?:{of}(?:\ |(?<=['’])))?(?P<unit>{unit}))?
        (?![\w@]|[.,:/-]\d)"""
    multipliers |= money_multipliers
    either = any_of({*multipliers, *numerals})
    word = rf"(?P<conjunction>{conjunction})?[ -]?(?P<word>(?(conjunction)(?:\d+|{numeral})|{either}))"
    return _Grammar(
        pattern=re.compile(pattern, re.VERBOSE),
        decimal_mark=rules["decimal_mark"],
        numerals=Numerals(re.compile(f"(?P<half>{half})|{word}"), numerals, multipliers),
        currencies=currencies,
        units=units,
        cased_units=meanings(rules["cased_units"]),
        not_units=frozenset(phrases(rules["not_units"])),
        dollar_sign_units=frozenset(phrases(rules["dollar_sign_units"])),
        labels=frozenset(phrases(rules["labels"])),
    )
