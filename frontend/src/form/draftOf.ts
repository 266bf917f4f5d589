/** From a spec to the form. What no control can hold is kept as it was written. */

import { formatValue } from "../format";
import { type Draft, type Entry, FIXED_VERSION, UNKNOWN_OPTION } from "./draft";
import { DEFAULT_SITE, type Option, type Options, type SpecAxis } from "./options";
import { wordsOf, hasType, isNumeric, type Schema } from "./schema";
import type { Settings } from "./settings";
import { type Fields, isMapping, isNullable, type Typed, writtenSweep } from "./values";

// What the results call a network that has no name.
const UNNAMED_NETWORK = "emulated";
// The server writes these into every spec, and they say nothing.
const IMPLIED: Fields = { version: "1", parties: null, exclude: [] };

export function draftOf(spec: Fields, options: Options, settings: Settings): Draft {
  const kept = Object.fromEntries(
    Object.entries(respelt(spec, Object.keys(spec).map(lowerCase))).filter(
      ([key, value]) => !isSame(value, IMPLIED[key]),
    ),
  );
  const takeList = (key: string, fallback: Typed[] = []): Typed[] =>
    take(kept, key, (value) => (Array.isArray(value) ? value : value === null ? [] : [value])) ??
    fallback;
  const takeAxis = (axis: SpecAxis, fallback?: Typed[]): Entry[] =>
    takeList(axis, fallback).map((value, index) => entryOf(value, axis, options[axis], index + 1));
  return {
    name: take(kept, "name", asText) ?? "",
    protocols: takeAxis("protocols"),
    workloads: takeAxis("workloads"),
    transports: takeAxis("transports", settings.defaultTransports),
    networks: takeAxis("networks"),
    connections: takeList("connections", settings.defaultConnections).map((word) =>
      formatValue(word).toLowerCase(),
    ),
    parties: take(kept, "parties", (value) => boxesOf(value, settings.parties.schema)) ?? [""],
    settings: Object.fromEntries(
      settings.perRun.map(({ key, schema }) => [
        key,
        take(kept, key, (value) => (fits(value, schema) ? value : undefined)) ?? "",
      ]),
    ),
    kept,
  };
}

function lowerCase(key: string): string {
  return key.toLowerCase();
}

/** As on the server, a key may have any letter case. One given twice stays, to be reported. */
function respelt(fields: Fields, known: string[]): Fields {
  const renamed = Object.entries(fields).map(([key, value]): [string, Typed] => [
    known.includes(key) ? key : (known.find((each) => lowerCase(each) === lowerCase(key)) ?? key),
    value,
  ]);
  return new Map(renamed).size < renamed.length ? { ...fields } : Object.fromEntries(renamed);
}

/** Moves a key out of `fields`, unless `read` cannot show its value. */
function take<T>(
  fields: Fields,
  key: string,
  read: (value: Typed) => T | undefined,
): T | undefined {
  const value = fields[key];
  const shown = value === undefined ? undefined : read(value);
  if (shown !== undefined) delete fields[key];
  return shown;
}

function entryOf(value: Typed, axis: SpecAxis, options: Option[], id: number): Entry {
  const parameters = options.flatMap((option) => option.parameters.map(({ key }) => key));
  const fields = isMapping(value) ? value : { name: value };
  const kept = respelt(fields, ["name", "site", "label", ...parameters]);
  const label = take(kept, "label", asText) ?? "";
  const { name = UNNAMED_NETWORK, site = DEFAULT_SITE } = kept;
  const bySite = axis === "networks" && formatValue(name).toLowerCase() === UNNAMED_NETWORK;
  const word = (bySite ? `site:${formatValue(site)}` : formatValue(name)).toLowerCase();
  const option = options.find(({ key, aliases = [] }) =>
    [key, ...aliases].some((spelling) => spelling.toLowerCase() === word),
  );
  if (!option) {
    const { key } = axis === "protocols" && /@\w+\//.test(word) ? FIXED_VERSION : UNKNOWN_OPTION;
    return { id, option: key, label, sweeps: {}, kept };
  }
  delete kept.name;
  if (bySite) delete kept.site;
  const sweeps = option.parameters.flatMap(({ key, schema }) => {
    const boxes = take(kept, key, (given) => boxesOf(given, schema));
    return boxes ? [[key, boxes] as const] : [];
  });
  return { id, option: option.key, label, sweeps: Object.fromEntries(sweeps), kept };
}

/** The contents of a sweep's boxes, if they would write the same value again. */
function boxesOf(value: Typed, schema: Schema): Typed[] | undefined {
  const isSweep =
    Array.isArray(value) &&
    value.length > 0 &&
    (!hasType(schema, "array") || value.every(Array.isArray));
  const points = isSweep ? value : [value];
  if (!points.every((point) => fits(point, schema))) return undefined;
  const inOneBox = isNumeric(schema) && points.every((point) => typeof point === "string");
  const boxes = inOneBox ? [points.join(", ")] : points;
  return isSame(writtenSweep(boxes, schema), points.length > 1 ? points : points[0])
    ? boxes
    : undefined;
}

function fits(value: Typed, schema: Schema): boolean {
  if (hasType(schema, "array")) {
    return Array.isArray(value) && value.every((item) => fits(item, schema.items ?? {}));
  }
  if (hasType(schema, "object")) {
    const known = new Map(Object.entries(schema.properties ?? {}));
    return (
      isMapping(value) &&
      Object.entries(value).every(([key, item]) => known.has(key) && fits(item, known.get(key)!))
    );
  }
  const choices = wordsOf(schema);
  if (choices) return choices.some((word) => word === value);
  return value === null ? isNullable(schema) : asText(value) !== undefined;
}

/** A box holds one line, and what is typed there is trimmed. */
function asText(value: Typed): string | undefined {
  return typeof value === "string" && /^\S(.*\S)?$/.test(value) ? value : undefined;
}

function isSame(one: Typed | undefined, other: Typed | undefined): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}
