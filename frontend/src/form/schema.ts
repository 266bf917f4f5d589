import type { FileKind } from "../api/types";
import { formatValue } from "../format";

/** The part of JSON Schema that the engine contract allows for parameters. */
export interface Schema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  enum?: unknown[];
  examples?: unknown[];
  format?: string;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  properties?: Record<string, Schema>;
  required?: string[];
  /** Ours: what to show for each value of `enum`. */
  enumTitles?: string[];
  /** Ours: the list has an item for each party, in party order. */
  perParty?: { oneServesAll: boolean };
}

export interface Parameter {
  name: string;
  /** Its key in a spec, which for a file is not its name. */
  key: string;
  schema: Schema;
  required: boolean;
}

const UPLOAD_KEY = "id";
const FILE_KINDS: FileKind[] = ["circuit", "zone"];

export function hasType(schema: Schema, type: string): boolean {
  return [schema.type].flat().includes(type);
}

/** Set for a file of the user's. */
export function fileKindOf(schema: Schema): FileKind | undefined {
  return FILE_KINDS.find((kind) => schema.format === `${kind}-file`);
}

/**
 * The required ones first. A preset's values replace the schema's defaults, but not its lists,
 * to which the server adds the user's.
 */
export function parametersOf(schema: Schema, preset: Record<string, unknown> = {}): Parameter[] {
  return Object.entries(schema.properties ?? {})
    .map(([name, own]) => ({
      name,
      key: fileKindOf(own) ? UPLOAD_KEY : name,
      schema:
        name in preset && !Array.isArray(preset[name]) ? { ...own, default: preset[name] } : own,
      required: !(name in preset) && (schema.required ?? []).includes(name),
    }))
    .sort((a, b) => Number(b.required) - Number(a.required));
}

export function isNumeric(schema: Schema): boolean {
  return !schema.enum && (hasType(schema, "number") || hasType(schema, "integer"));
}

/** All that can be chosen, where the value is one of a few. */
export function wordsOf(schema: Schema): string[] | undefined {
  const values = schema.enum ?? (hasType(schema, "boolean") ? [true, false] : undefined);
  return values?.filter((value) => value !== null).map(formatValue);
}
