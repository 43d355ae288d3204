"""The RDF in the body of a Graph Store request."""

import email.policy
from collections.abc import Iterator
from email.message import EmailMessage
from pathlib import PurePosixPath

from pyoxigraph import RdfFormat, Triple, parse

from kb.results.refusal import Refusal
from kb.server.negotiation import GRAPH_FORMATS


def uploaded_triples(content_type: str, body: bytes, base_iri: str) -> list[Triple]:
    """The triples of one document, or of each file of a form."""
    if content_type.lower().startswith("multipart/form-data"):
        documents = list(_form_files(content_type, body))
    else:
        documents = [(GRAPH_FORMATS.get(content_type.partition(";")[0].strip().lower()), body)]
    triples: list[Triple] = []
    for rdf_format, data in documents:
        if rdf_format is None:
            raise Refusal(415, f"the Content-Type must be one of {', '.join(GRAPH_FORMATS)}")
        data = data.removeprefix(b"\xef\xbb\xbf")
        try:
            quads = parse(data, rdf_format, base_iri=base_iri, without_named_graphs=True, rename_blank_nodes=True)
            triples += (quad.triple for quad in quads)
        except SyntaxError as error:
            raise Refusal(400, f"the body is not one graph in {rdf_format.name}: {error}") from None
    return triples


def _form_files(content_type: str, body: bytes) -> Iterator[tuple[RdfFormat | None, bytes]]:
    form = email.message_from_bytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body, policy=email.policy.HTTP)
    assert isinstance(form, EmailMessage)
    if form.defects:
        raise Refusal(400, "the multipart body is cut short, or lacks its boundary")
    for part in form.iter_parts():
        # curl -F and browsers send an RDF file as application/octet-stream or text/plain, so its name comes first.
        extension = PurePosixPath(part.get_filename("")).suffix[1:]
        data = part.get_payload(decode=True)
        rdf_format = RdfFormat.from_extension(extension) or GRAPH_FORMATS.get(part.get_content_type())
        yield rdf_format, data if isinstance(data, bytes) else b""
