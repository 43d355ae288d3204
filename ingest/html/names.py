"""The names in a byline, without the labels, dates and jobs beside them."""

import re
from collections.abc import Iterator

from ingest.html import rules
from ingest.html.layout import squeezed
from ingest.html.written_dates import dates_in, is_month_or_weekday

_ASIDE = re.compile(r"\([^()]*\)|<[^<>]*>|\S+(?:@|\[at\])\S+|(?<!\S)@\S+|https?:\S+|www\.\S+")
_MAILBOX = re.compile(r"[^\s@]+@\S+ \((.+)\)")
_DATE_LABEL = f"(?i:{rules.any_of('published')}|{rules.any_of('updated')})"
_REMARK = re.compile(
    rf"\s[-–—|•·»]\s|[|•·]|:\s|\s({rules.any_of('after_names')})(?=\s(\w*))|(?<=\S)\s\d|\s{_DATE_LABEL}\b"
)
_LONGEST = 1000


def names(byline: str) -> list[str]:
    """The names in a byline such as "By Ana Reis and Rui Sá", without e-mail addresses and editors' placeholders."""
    byline = byline[:_LONGEST].strip()
    byline = squeezed(match[1] if (match := _MAILBOX.fullmatch(byline)) else _ASIDE.sub(" ", byline))
    byline = _before_date(without_label(byline))
    found: list[str] = []
    for entry in byline.replace("、", ";").replace("，", ";").split(";"):
        in_job = False  # the "and" of "Head of Sales and Marketing" starts no new name
        for part in rules.pattern("and", r",?\s+(?:PHRASE|&)\s+(?=\S+\s)|\s[/|]\s|\s[-–]\s(?=\S+\s)").split(entry):
            pieces = [piece.strip(" ,:|-–—•·").split() for piece in part.split(",")]
            jobs = [_job_at(words) for words in pieces]
            if not in_job or max(jobs[1:], default=-1) >= 0:
                found += _without_jobs(pieces, jobs)
                in_job = max(jobs) >= 0 and not (pieces[-1] and _job_at(pieces[-1][-1:]) == 0)
    return [name for name in dict.fromkeys(found) if _is_name(name)]


def _without_jobs(pieces: list[list[str]], jobs: list[int]) -> Iterator[str]:
    """The names among the words between commas, given where in each a job starts."""
    if len(pieces) == 2 and len(pieces[0]) == 1 and jobs[1] < 0:  # "Reis, Ana"
        yield ", ".join(" ".join(words) for words in pieces if words)
        return
    for index, (words, job) in enumerate(zip(pieces, jobs, strict=True)):
        is_employer = index and jobs[index - 1] >= 0 and max(jobs[index + 1 : index + 2], default=-1) < 0
        if is_employer and job < 0:
            return
        if job < 0 and (not index or len(words) > 1):  # "Ana Reis, Lisbon" is a name with a remark
            yield " ".join(words)
        elif not index and job > 0:
            yield " ".join(words[:job] if job > 1 else words)


def without_label(byline: str) -> str:
    """A byline without the "By" or "Author:" that it starts with."""
    return rules.pattern("by", r"^(?:PHRASE(?:\s*:\s*|\s+|$))+").sub("", byline)


def before_remarks(byline: str) -> str:
    """A shown byline without the date, place or section that follows its names."""
    byline = _before_date(byline)
    for match in _REMARK.finditer(byline):
        word, following = match.groups()
        if not (word in rules.phrases("name_particles") and following[:1].isupper()) or is_month_or_weekday(following):
            return byline[: match.start()]
    return byline


def looks_like_name(text: str) -> bool:
    """Whether a shown text is a name, and not "Posted on", "Monday" or "View my complete profile"."""
    words = text.split()
    if words[0].lower() in rules.phrases("published") | rules.phrases("updated") or not text[0].isalnum():
        return False
    if len(words) == 1:
        return not is_month_or_weekday(text)
    return 2 * sum(word[0].islower() for word in words) < len(words) + words[-1][0].isupper() and _job_at(words) != 0


def _before_date(byline: str) -> str:
    for _, start, _ in dates_in(byline, "en") if any(map(str.isdigit, byline)) else ():
        words = byline[:start].rstrip(" ,").split()
        if (
            len(words) > 2
            and is_month_or_weekday(words[-1])
            and words[-2].endswith((",", *rules.phrases("after_names")))
        ):
            words.pop()  # a weekday, and no surname
        if words and words[-1] in rules.phrases("after_names"):
            words.pop()
        return " ".join(words).rstrip(" ,|-–—•·")
    return byline


def _job_at(words: list[str]) -> int:
    """The number of the word at which a job's title starts, or -1."""
    lower = [word.lower().strip(".") for word in words]
    for index, word in enumerate(lower):
        if word in rules.phrases("jobs") and (word != "head" or "of" in lower):
            while index and lower[index - 1] in rules.phrases("before_jobs"):
                index -= 1
            return index
    return -1


def _is_name(name: str) -> bool:
    return (
        1 < len(name) < 80
        and name.count(" ") < 7
        and any(map(str.isalpha, name))
        and name.lower() not in rules.phrases("placeholder_authors")
    )
