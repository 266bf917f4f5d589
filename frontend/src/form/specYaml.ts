/** A spec as YAML. As on the server, scalars stay text: 00000010 and 1e10 may be hex inputs. */

import { Document, isNode, LineCounter, parseDocument, visit } from "yaml";

import { SPEC_AXES } from "./options";
import { stepsOf } from "./problems";
import { type Fields, isMapping, type Typed, typedFrom } from "./values";

const TEXT_AND_NULL = { schema: "failsafe", customTags: ["null" as const], merge: true };
const FIRST_KEYS = ["version", "name", ...SPEC_AXES, "connections", "parties", "exclude"];

export interface YamlError {
  line: number;
  message: string;
}

export type Reading = { spec: Fields; error?: undefined } | { spec?: undefined; error: YamlError };

export function yamlOf(spec: object): string {
  const fields = typedFrom(JSON.parse(JSON.stringify(spec))) as Fields;
  const keys = new Set([...FIRST_KEYS.filter((key) => key in fields), ...Object.keys(fields)]);
  const ordered = [...keys].map((key): [string, Typed] => {
    const value = fields[key] ?? null;
    const isAxis = SPEC_AXES.some((axis) => axis === key);
    return [key, isAxis && Array.isArray(value) ? value.map(shortEntry) : value];
  });
  const document = new Document(Object.fromEntries(ordered), TEXT_AND_NULL);
  // A line for each key, and for each entry where some have parameters.
  visit(document, {
    Collection(_, node, ancestors) {
      const plain = node.items.every((item) => isNode(item) && !("items" in item));
      node.flow = ancestors.length > 3 || (ancestors.length === 3 && plain);
    },
  });
  return document.toString({ flowCollectionPadding: false, lineWidth: 0 });
}

/** So that an edit of the YAML does not lose what the form holds and does not send. */
export function setAsideComment(networks: unknown[]): string {
  if (networks.length === 0) return "";
  const text = `With the parties that no trial has now:\n${yamlOf({ networks }).trimEnd()}`;
  return `\n${text.replace(/^/gm, "# ")}\n`;
}

function shortEntry(entry: Typed): Typed {
  const onlyNamed = isMapping(entry) && Object.keys(entry).length === 1;
  return onlyNamed && typeof entry.name === "string" ? entry.name : entry;
}

function parsed(text: string): [Document.Parsed, (offset: number) => number] {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { ...TEXT_AND_NULL, lineCounter, prettyErrors: false });
  // What was left open is noticed at the very end, after the last line.
  const end = text.trimEnd().length;
  return [document, (offset) => Math.max(1, lineCounter.linePos(Math.min(offset, end)).line)];
}

export function readYaml(text: string): Reading {
  const [document, lineAt] = parsed(text);
  const errors = document.errors.map(({ pos, message }) => ({ line: lineAt(pos[0]), message }));
  visit(document, {
    Alias(_, alias, ancestors) {
      const target = alias.resolve(document);
      if (target && !ancestors.includes(target)) return;
      const message = `*${alias.source} needs a complete &${alias.source} before it`;
      errors.push({ line: lineAt(alias.range?.[0] ?? 0), message });
    },
  });
  if (errors[0]) return { error: errors[0] };
  try {
    const spec = typedFrom(document.toJS());
    if (isMapping(spec)) return { spec };
    return {
      error: { line: 1, message: "A spec is a mapping with protocols, workloads and networks" },
    };
  } catch (error) {
    // Aliases that multiply, or a merge of what is no mapping.
    return { error: { line: 1, message: (error as Error).message } };
  }
}

/** The line of a place that the server names, or of the nearest thing around it that is written. */
export function lineOf(text: string, place: string): number | undefined {
  const named = /^line (\d+)$/.exec(place);
  if (named) return Number(named[1]);
  const [document, lineAt] = parsed(text);
  for (const steps = stepsOf(place); steps.length > 0; steps.pop()) {
    const node = document.getIn(steps, true);
    if (isNode(node) && node.range) return lineAt(node.range[0]);
  }
  return undefined;
}
