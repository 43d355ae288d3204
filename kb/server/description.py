"""The SPARQL 1.1 Service Description: https://www.w3.org/TR/sparql11-service-description/."""

from pyoxigraph import NamedNode, RdfFormat, parse, serialize
from starlette.responses import Response

from kb.results.refusal import Refusal
from kb.server.negotiation import GRAPH_FORMATS, RESULT_FORMATS, negotiate
from kb.server.settings import Settings
from ontology.namespaces import PREFIXES

_SD = "http://www.w3.org/ns/sparql-service-description#"


def describe_service(endpoint: str, accept: str, settings: Settings) -> Response:
    """What this endpoint can do, in RDF."""
    try:
        service = NamedNode(endpoint)
    except ValueError:
        raise Refusal(400, "the Host header is not a host") from None
    graph_formats = sorted({f"<{rdf_format.iri}>" for rdf_format in GRAPH_FORMATS.values()})
    result_formats = sorted({f"<{results_format.iri}>" for results_format in RESULT_FORMATS.values()})
    statements = [
        f"a sd:Service ; sd:endpoint {service} ; sd:supportedLanguage sd:SPARQL10Query, sd:SPARQL11Query",
        f"sd:resultFormat {', '.join(result_formats + graph_formats)}",
        "sd:defaultEntailmentRegime <http://www.w3.org/ns/entailment/Simple>",
        "sd:defaultDataset [ a sd:Dataset ; sd:defaultGraph [ a sd:Graph ] ]",
        f"sd:extensionFunction <{PREFIXES['geof']}distance>",
    ]
    if settings.token:
        statements.append("sd:supportedLanguage sd:SPARQL11Update ; sd:feature sd:EmptyGraphs")
        statements.append(f"sd:inputFormat {', '.join(graph_formats)}")
    if settings.allow_service:
        statements.append("sd:feature sd:BasicFederatedQuery")
    turtle = f"PREFIX sd: <{_SD}> {service} {' ; '.join(statements)} ."
    media_type, rdf_format = negotiate(accept, GRAPH_FORMATS)
    body = serialize(parse(turtle, RdfFormat.TURTLE), format=rdf_format, prefixes={"sd": _SD})
    return Response(body, media_type=media_type, headers={"vary": "Accept"})
