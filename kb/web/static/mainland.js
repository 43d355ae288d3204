// The part of a country or a region that a map should frame: without Alaska, the Azores or French Guiana.
import { geoArea } from "./plot.js";

const WIDEST_STRAIT = Math.cos(280 / 6371); // 280 km, as the product of two points on the unit sphere
const LEAST_SHARE = 1 / 3; // of the largest landmass, for one beyond a strait, such as either half of Malaysia

function vector(point) {
  const [longitude, latitude] = point.map((degrees) => (degrees * Math.PI) / 180);
  return [Math.cos(latitude) * Math.cos(longitude), Math.cos(latitude) * Math.sin(longitude), Math.sin(latitude)];
}

const areNear = (one, other) =>
  one.points.some((a) => other.points.some((b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2] > WIDEST_STRAIT));

/** A feature made of the areas' polygons, which lists the `areas` that have a part in it. */
export function mainland(areas) {
  let rest = areas.flatMap(({ id, geometry }) =>
    (geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates).map((rings) => ({
      id,
      rings,
      points: rings[0].map(vector),
      size: geoArea({ type: "Polygon", coordinates: rings }),
    })),
  );
  const masses = [];
  while (rest.length) {
    const parts = [rest.pop()];
    for (const part of parts) {
      const near = rest.filter((other) => areNear(part, other));
      parts.push(...near);
      rest = rest.filter((other) => !near.includes(other));
    }
    masses.push({ parts, size: parts.reduce((sum, part) => sum + part.size, 0) });
  }
  const least = LEAST_SHARE * Math.max(...masses.map((mass) => mass.size));
  const kept = masses.filter((mass) => mass.size >= least).flatMap((mass) => mass.parts);
  const geometry = { type: "MultiPolygon", coordinates: kept.map((part) => part.rings) };
  return { type: "Feature", geometry, properties: { areas: kept.map((part) => part.id) } };
}
