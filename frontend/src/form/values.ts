import { formatValue } from "../format";
import { readSweep } from "./ranges";
import { hasType, isNumeric, type Schema } from "./schema";

/**
 * A value as it was typed. Numbers stay text, because the server reads them and names what is
 * wrong. Blank text leaves the default in force; null asks for no value at all.
 */
export type Typed = string | null | Typed[] | Fields;
export type Fields = { [key: string]: Typed };

export function typedFrom(value: unknown): Typed {
  if (value === undefined) return "";
  if (value === null) return null;
  if (Array.isArray(value)) return value.map(typedFrom);
  if (typeof value !== "object") return formatValue(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, typedFrom(item)]));
}

/** An untouched list shows its default. */
export function shownItems(value: Typed, schema: Schema, swept: boolean): Typed[] {
  const shown = value === "" && !swept ? typedFrom(schema.default) : value;
  return Array.isArray(shown) ? shown : [];
}

/** What to send, or undefined where nothing was typed. */
export function written(value: Typed): Typed | undefined {
  if (value === null) return null;
  if (typeof value === "string") return value.trim() || undefined;
  if (Array.isArray(value)) {
    // Items go by position, so a gap is sent for the server to report, not closed up.
    const items = value.map(written);
    const length = items.findLastIndex((item) => item !== undefined) + 1;
    return items.slice(0, length).map((item) => (item === undefined ? "" : item));
  }
  const fields = Object.entries(value).flatMap(([key, item]) => {
    const field = written(item);
    return field === undefined ? [] : [[key, field] as const];
  });
  return fields.length > 0 ? Object.fromEntries(fields) : undefined;
}

/** One value stands alone, and several make a sweep. */
export function writtenSweep(values: Typed[], schema: Schema): Typed | undefined {
  const defaultHasItems = Array.isArray(schema.default) && schema.default.length > 0;
  // A matrix of links with no cell set is a value like any other.
  const sendsEmptyList =
    defaultHasItems || (values.length > 1 && hasType(schema.items ?? {}, "object"));
  const points = values
    .flatMap((value) => (isNumeric(schema) ? expanded(value) : [value]))
    .map(written)
    .filter((point) => point !== undefined)
    .filter((point) => !Array.isArray(point) || point.length > 0 || sendsEmptyList);
  return points.length > 1 ? points : points[0];
}

/** Text that is no valid sweep stays as it is, so that the YAML view does not lose it. */
function expanded(value: Typed): Typed[] {
  return (typeof value === "string" && readSweep(value).values) || [value];
}

/** Why the lists and ranges in these boxes cannot be read. */
export function sweepError(values: Typed[], schema: Schema): string | undefined {
  if (!isNumeric(schema)) return undefined;
  return values
    .map((value) => (typeof value === "string" ? readSweep(value).error : undefined))
    .find(Boolean);
}

/** Room for one more value. A default that was in force becomes the sweep's first value. */
export function extendedSweep(values: Typed[], schema: Schema, required: boolean): Typed[] {
  if (values.length > 1 || written(values[0] ?? "") !== undefined) return [...values, ""];
  return [typedFrom(schema.default ?? (required || !isNullable(schema) ? undefined : null)), ""];
}

export function isNullable(schema: Schema): boolean {
  return Array.isArray(schema.type) && schema.type.includes("null");
}

export function isMapping(value: Typed): value is Fields {
  return value !== null && typeof value === "object" && !Array.isArray(value);
}

export function without(fields: Fields, ...keys: string[]): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key)));
}

export function inBrief(value: Typed): string {
  if (value === null || typeof value === "string") return value ?? "none";
  if (Array.isArray(value)) return `[${value.map(inBrief).join(", ")}]`;
  const fields = Object.entries(value).map(([key, item]) => `${key}: ${inBrief(item)}`);
  return `{${fields.join(", ")}}`;
}
