// The map: areas shaded by their documents, and dots for towns. kb/web/maps.py gives its settings.
import { counted, draw } from "./drawing.js";
import { mainland } from "./mainland.js";
import { dot, feature, geo, geoArea, geoCentroid, geoDistance, text } from "./plot.js";

const SHADES = 5;
const TINY_COUNTRY = 3e-4; // steradians: about 12,000 km², too small to click on a map of the world

/** The least count of each shade. They grow by a constant factor, since a few places hold most documents. */
function steps(most) {
  return [...new Set(Array.from({ length: SHADES }, (_, index) => Math.ceil(most ** (index / SHADES))))];
}

const shade = (step, count) => `var(--shade-${SHADES - count + 1 + step})`;

function legend(least, most, hasDots) {
  const list = Object.assign(document.createElement("p"), { className: "legend", textContent: most ? "Documents" : "" });
  least.forEach((from, step) => {
    const to = (least[step + 1] ?? most + 1) - 1;
    const item = list.appendChild(document.createElement("span"));
    item.textContent = [...new Set([from, to])].map((count) => count.toLocaleString("en")).join("–");
    item.style.setProperty("--swatch", shade(step, least.length));
  });
  if (hasDots) list.append(Object.assign(document.createElement("span"), { className: "town", textContent: "A place with documents" }));
  return list;
}

/** The documents that the map cannot show. */
function remarks({ focus, isWorld, unplaced }, filled, { domain }) {
  const shown = new Set(domain?.properties?.areas);
  const outlying = isWorld || focus.kind !== "Country" ? [] : filled.filter((place) => place.shape && !shown.has(place.code));
  const lines = [
    unplaced && `Not on the map: ${unplaced}.`,
    outlying.length && `Away from the mainland: ${outlying.map((place) => `${place.name} (${place.count.toLocaleString("en")})`).join(", ")}.`,
  ];
  return lines.filter(Boolean).map((textContent) => Object.assign(document.createElement("p"), { className: "quiet", textContent }));
}

/** The world as Equal Earth. Any part of it is seen from above its own middle, so the 180th meridian cuts nothing. */
function projection({ isWorld, focus }, areas, places) {
  const collect = (features) => ({ type: "FeatureCollection", features });
  const points = (coordinates) => ({ type: "Feature", geometry: { type: "MultiPoint", coordinates } });
  let domain = isWorld ? collect(areas) : mainland(areas);
  if (isWorld && focus?.kind !== "Continent") return { type: "equal-earth", domain, rotate: [-11, 0] };
  if (isWorld) {
    const coordinates = places.filter((place) => place.parent === focus.iri).map((place) => place.point);
    if (coordinates.length < 2) return { type: "equal-earth" };
    // The outlying tenth of its countries would leave the others too small.
    const middle = geoCentroid({ type: "MultiPoint", coordinates });
    coordinates.sort((a, b) => geoDistance(a, middle) - geoDistance(b, middle));
    domain = { type: "MultiPoint", coordinates: coordinates.slice(0, Math.ceil(0.9 * coordinates.length)) };
  } else if (areas.some((area) => area.id === focus.region)) {
    // A small region is shown with enough of its country around it, since its outline is coarse.
    const region = mainland(areas.filter((area) => area.id === focus.region));
    const [longitude, latitude] = geoCentroid(region);
    const reach = 0.2 * Math.sqrt(geoArea(domain)) * (180 / Math.PI);
    const coordinates = [[longitude, latitude - reach], [longitude, latitude + reach]];
    domain = collect([region, points([...coordinates, ...(focus.kind === "Region" ? [] : [focus.point])])]);
  } else if (focus.kind !== "Country") {
    domain = collect([domain, points([focus.point])]);
  }
  const rotate = geoCentroid(domain).map((degrees) => -degrees);
  return { type: "azimuthal-equal-area", rotate, domain, inset: isWorld ? 50 : 12 };
}

async function outline(address) {
  const { topology, places } = await (await fetch(address)).json();
  return { areas: feature(topology, topology.objects.areas).features.filter((area) => area.id !== "AQ"), places };
}

async function show(box) {
  const settings = JSON.parse(box.dataset.map);
  const { counts, dots, focus, isWorld } = settings;
  const [{ areas, places }, world] = await Promise.all([outline(settings.outline), isWorld || outline(settings.world)]);
  const shapes = new Map(areas.map((area) => [area.id, area]));
  const known = Object.entries(places).map(([code, place]) => ({ ...place, count: counts[code], shape: shapes.get(code), code }));
  const filled = known.filter((place) => place.count).sort((a, b) => b.count - a.count);
  const tiny = filled.filter(({ shape }) => !shape || (isWorld && geoArea(shape) < TINY_COUNTRY));
  const most = filled[0]?.count ?? 0;
  const least = filled.length > 1 ? steps(most) : [most];

  const fill = (place) => shade(least.findLastIndex((from) => from <= place.count), least.length);
  const href = ({ iri }) => {
    const url = new URL(settings.link, location.href);
    url.searchParams.set(box.dataset.parameter, iri);
    return url.pathname + url.search;
  };
  // Narrowed to a part of the map, the page has no counts for the rest.
  const title = (place) => (place.count || !focus ? `${place.name}: ${counted(place.count ?? 0)}` : place.name);
  const link = { href, title, stroke: "var(--card)", strokeWidth: 0.6 };
  const at = { x: (place) => place.point[0], y: (place) => place.point[1] };
  const isArea = ["Continent", "Country", "Region"].includes(focus?.kind);
  const marked = focus && (!isArea || (isWorld && focus.kind !== "Continent")) ? [focus] : [];

  const frame = projection(settings, areas, known);

  box.after(legend(most ? least : [], most, dots.length), ...remarks(settings, filled, frame));
  draw(box, "Map", (width) => ({
    height: Math.round(width * (!focus ? 0.46 : width < 500 ? 0.9 : 0.56)),
    margin: 0,
    projection: frame,
    color: { type: "identity" },
    r: { domain: [0, Math.max(4, ...dots.map((town) => town.count))], range: [1, Math.min(10, width / 80 + 1)] },
    marks: [
      geo(isWorld ? [] : world.areas, { fill: "var(--abroad)", stroke: "var(--line)", className: "abroad" }),
      geo(areas.filter((area) => !places[area.id]), { fill: "var(--land)" }),
      geo(known.filter((place) => place.shape && !place.count), { ...link, geometry: "shape", fill: "var(--land)" }),
      geo(filled.filter((place) => !tiny.includes(place)), { ...link, geometry: "shape", fill, className: "stops" }),
      dot(tiny, { ...link, ...at, r: 4, fill, className: "stops" }),
      geo(areas.filter((area) => area.id === focus?.region), { stroke: "var(--ink)", className: "labels" }),
      dot(dots, { ...link, ...at, r: "count", fill: "var(--town)", strokeWidth: 1, className: "stops" }),
      dot(marked, { ...at, r: 13, stroke: "var(--ink)", strokeWidth: 2, className: "labels" }),
      text(marked, { ...at, text: "name", dy: -24, fontSize: 13, fill: "var(--ink)", stroke: "var(--card)", className: "labels" }),
    ],
  }));
}

for (const box of document.querySelectorAll(".map")) {
  show(box).catch((error) => (box.textContent = `The map could not be drawn: ${error.message}`));
}
