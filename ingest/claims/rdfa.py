"""RDFa 1.1 in HTML (https://www.w3.org/TR/html-rdfa/).

The steps are those of https://www.w3.org/TR/rdfa-core/#s_sequence. Only elements that can yield a statement, and
their ancestors, are visited. pyRdfa3 passes the same 170 conformance tests, but takes 126 ms a page.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

from pyoxigraph import Literal, NamedNode, Triple

from ingest.claims import opengraph
from ingest.claims.element_text import text_of
from ingest.claims.rdfa_names import RDFA, Names
from ingest.claims.statements import TYPE, Resource, Statements, Value
from ingest.dom import Element, Tree
from ontology.namespaces import RDF

Lists = dict[NamedNode, list[Value]]

_YIELDING = '[property], [typeof], [vocab], [rev], [rel*=":"], [rel~=license i], [rel~=describedby i], [rel~=role i]'
# These tell a browser or a crawler what to do. Under a `vocab` they would pass for its properties.
_INSTRUCTIONS = frozenset(
    {"apple-touch-icon", "dns-prefetch", "external", "icon", "manifest", "modulepreload", "nofollow", "noopener"}
    | {"noreferrer", "preconnect", "prefetch", "preload", "shortcut", "sponsored", "stylesheet", "ugc"}
)
_COPY, _PATTERN = NamedNode(RDFA + "copy"), NamedNode(RDFA + "Pattern")
_FIRST, _REST, _NIL = NamedNode(RDF + "first"), NamedNode(RDF + "rest"), NamedNode(RDF + "nil")


@dataclass(frozen=True)
class _Incomplete:
    """An element's incomplete triples, which a descendant completes."""

    forward: list[NamedNode]
    reverse: list[NamedNode]
    lists: list[list[Value]]


@dataclass(frozen=True)
class _Context:
    """The evaluation context that an element inherits from its parent."""

    names: Names
    parent_subject: Resource
    parent_object: Resource
    lists: Lists
    incomplete: _Incomplete | None = None
    language: str | None = None


def read(tree: Tree, statements: Statements) -> None:
    document = statements.iri("")
    children = _paths(tree)
    if tree.root is None or document is None or not children:
        return
    processor = _Processor(statements, document)
    pending = [(tree.root, _Context(Names(statements), document, document, processor.new_lists(document)))]
    while pending:
        element, context = pending.pop()
        context = processor.visit(element, context)
        # Any link or image can complete a relation, so all that is below an incomplete one is visited.
        below = element.children if context.incomplete else children.get(element, ())
        pending += [(child, context) for child in reversed(below) if isinstance(child, Element)]
    processor.write_lists()
    _copy_patterns(statements)


def _paths(tree: Tree) -> dict[object, list[Element]]:
    """For each node, those of its children that hold or lead to RDFa, in order."""
    children: defaultdict[object, list[Element]] = defaultdict(list)
    seen = set()
    for element in tree.select(_YIELDING + ", [vocab] [rel]" if tree.select_one("[vocab]") else _YIELDING):
        node: object = element
        while isinstance(node, Element) and node not in seen:
            seen.add(node)
            children[node.parent].append(node)
            node = node.parent
    return children


class _Processor:
    def __init__(self, statements: Statements, document: NamedNode) -> None:
        self._statements = statements
        self._document = document
        self._lists: list[tuple[Resource, Lists]] = []

    def new_lists(self, subject: Resource) -> Lists:
        self._lists.append((subject, {}))
        return self._lists[-1][1]

    def visit(self, element: Element, context: _Context) -> _Context:
        """Record what the element states, and return what its children inherit (steps 2 to 13)."""
        statements = self._statements
        attributes = _attributes(element)
        names = context.names.within(attributes)
        language = attributes.get("xml:lang", attributes.get("lang", context.language))
        about = names.resource(attributes.get("about"))
        target = names.resource(attributes.get("resource")) or self._link(attributes)
        if element.tag == "html" and (target is None or attributes.keys() & {"rel", "rev", "property"}):
            about = about or self._document
        relates = "rel" in attributes or "rev" in attributes
        has_text = "content" in attributes or "datatype" in attributes

        # Steps 5 and 6: the subject, the resource that `typeof` is about, and the object of any relation.
        typed = current = None
        if relates or ("property" in attributes and not has_text):
            subject = about or context.parent_object
            if "typeof" in attributes:
                typed = about or target or statements.blank()
            current = (target if relates else None) or (None if about else typed)
        elif about or target or "typeof" in attributes or "property" in attributes or element.tag in ("head", "body"):
            is_new = "typeof" in attributes and element.tag not in ("head", "body")
            subject = typed = about or target or (statements.blank() if is_new else context.parent_object)
        elif names is context.names and language == context.language:
            return context
        else:
            return replace(context, names=names, language=language)

        for kind in names.resources(attributes.get("typeof", "")):
            statements.add(typed, TYPE, kind)
        lists = context.lists if subject == context.parent_subject else self.new_lists(subject)
        self._complete(context.incomplete, context.parent_subject, subject)

        incomplete = _relations(attributes, names, lists) if relates else None
        if current is not None:
            self._complete(incomplete, subject, current)
            incomplete = None
        elif incomplete:
            current = statements.blank()

        if "property" in attributes and not (subject == self._document and opengraph.covers(element)):
            resource = None if has_text else (None if relates else target) or (None if "about" in attributes else typed)
            if predicates := names.iris(attributes["property"]):
                value = resource or self._literal(element, attributes, names, language)
                self._complete(_waiting(predicates, [], attributes, lists), subject, value)
        return _Context(names, subject, current or subject, lists, incomplete, language)

    def _link(self, attributes: dict[str, str]) -> NamedNode | None:
        reference = attributes.get("href", attributes.get("src"))
        return None if reference is None else self._statements.iri(reference)

    def _complete(self, relations: _Incomplete | None, subject: Resource, value: Value) -> None:
        if relations is None:
            return
        for predicate in relations.forward:
            self._statements.add(subject, predicate, value)
        for members in relations.lists:
            self._statements.spend()
            members.append(value)
        if not isinstance(value, Literal):
            for predicate in relations.reverse:
                self._statements.add(value, predicate, subject)

    def _literal(self, element: Element, attributes: dict[str, str], names: Names, language: str | None) -> Literal:
        """The literal value of an element's `property` (step 11)."""
        datatype = next(iter(names.iris(attributes.get("datatype", ""))), None)
        if datatype and datatype.value in (RDF + "XMLLiteral", RDF + "HTML"):
            text = element.inner_html if datatype.value == RDF + "HTML" else element.inner_xml
        elif (given := attributes.get("content", attributes.get("datetime"))) is not None:
            text = given
        else:
            text = text_of(element)
        self._statements.spend(len(text))
        if datatype:
            return self._statements.typed(text, datatype)
        if (element.tag == "time" or "datetime" in attributes) and "datatype" not in attributes:
            return self._statements.time(text, language)
        return self._statements.literal(text, language)

    def write_lists(self) -> None:
        """Record the members that `inlist` gathered as RDF lists (step 14)."""
        for subject, lists in self._lists:
            for predicate, members in lists.items():
                rest: Resource = _NIL
                for member in reversed(members):
                    cell = self._statements.blank()
                    self._statements.add(cell, _FIRST, member)
                    self._statements.add(cell, _REST, rest)
                    rest = cell
                self._statements.add(subject, predicate, rest)


def _attributes(element: Element) -> dict[str, str]:
    """The element's attributes. Beside `property`, HTML keeps only the CURIEs and IRIs of `rel` and `rev`."""
    attributes = {name: element.attr(name) or "" for name in element.attrs}
    if "property" in attributes:
        for name in ("rel", "rev"):
            if kept := [word for word in attributes.pop(name, "").split() if ":" in word]:
                attributes[name] = " ".join(kept)
    return attributes


def _relations(attributes: dict[str, str], names: Names, lists: Lists) -> _Incomplete | None:
    forward = " ".join(word for word in attributes.get("rel", "").split() if word.lower() not in _INSTRUCTIONS)
    return _waiting(names.iris(forward), names.iris(attributes.get("rev", "")), attributes, lists)


def _waiting(
    forward: list[NamedNode], reverse: list[NamedNode], attributes: dict[str, str], lists: Lists
) -> _Incomplete | None:
    if "inlist" in attributes:
        return _Incomplete([], reverse, [lists.setdefault(predicate, []) for predicate in forward])
    return _Incomplete(forward, reverse, []) if forward or reverse else None


def _copy_patterns(statements: Statements) -> None:
    """Give each subject the properties of the patterns that it copies, and remove those patterns.

    https://www.w3.org/TR/html-rdfa/#property-copying
    """
    copies = [triple for triple in statements.triples if triple.predicate == _COPY]
    if not copies:
        return
    patterns: dict[object, list[Triple]] = {t.subject: [] for t in statements.triples if t.object == _PATTERN}
    for triple in statements.triples:
        if triple.subject in patterns and triple.object != _PATTERN:
            patterns[triple.subject].append(triple)
    for copy in copies:  # grows as patterns copy others
        for triple in patterns.get(copy.object, ()):
            statements.spend(len(str(triple)))
            copied = Triple(copy.subject, triple.predicate, triple.object)
            if copied.predicate == _COPY and copied not in statements.triples:
                copies.append(copied)
            statements.triples[copied] = None
    used = {copy.object for copy in copies} & patterns.keys()
    statements.triples = {
        triple: None
        for triple in statements.triples
        if triple.subject not in used and not (triple.predicate == _COPY and triple.object in used)
    }
