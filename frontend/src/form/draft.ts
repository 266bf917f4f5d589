import type { Problem } from "../api/types";
import { LINKS, linksIn, sentLinks } from "./links";
import { type Option, type Options, SPEC_AXES, type SpecAxis } from "./options";
import { mostParties, type Parties } from "./parties";
import { sentPlaces } from "./places";
import type { Parameter } from "./schema";
import { PARTY_COUNT, type Settings } from "./settings";
import { type Fields, sweepError, type Typed, written, writtenSweep } from "./values";

export interface Entry {
  /** Unique on its axis. */
  id: number;
  option: string;
  label: string;
  sweeps: Record<string, Typed[]>;
  /** Keys from a spec that no control can show. */
  kept?: Fields;
}

/** For an entry of a spec that names nothing in the catalog. All of it is kept. */
export const UNKNOWN_OPTION: Option = {
  key: "",
  title: "Not in the catalog",
  description: "",
  identity: {},
  parameters: [],
  needsParameters: false,
  // Nothing says that it is free.
  costsMoney: true,
};

/** For `NAME@DIGEST/protocol`. The catalog has only the newest version, under its name. */
export const FIXED_VERSION: Option = {
  ...UNKNOWN_OPTION,
  key: "@",
  title: "A fixed version of an upload",
};

/** What the form holds. */
export interface Draft extends Record<SpecAxis, Entry[]> {
  name: string;
  connections: string[];
  parties: Typed[];
  /** The most that it has had while it was edited. */
  mostPartiesSoFar?: number;
  settings: Fields;
  /** Keys from a spec that no control can show, such as `exclude`. */
  kept: Fields;
}

/** The first secure protocol with a workload of its own, on the first network that is shaped. */
export function firstDraft(options: Options, settings: Settings): Draft {
  const protocol = prefer(options.protocols, (it) => it.protocol?.security_model !== "none");
  const workload = prefer(
    options.workloads,
    (it) => !it.needsParameters && protocol?.protocol?.workloads.includes(it.key) === true,
  );
  const transport = prefer(options.transports, (it) => settings.defaultTransports.includes(it.key));
  const network = prefer(options.networks, (it) => !it.needsParameters && it.parameters.length > 0);
  const only = (option?: Option): Entry[] => (option ? withEntry([], option.key) : []);
  return {
    name: "",
    protocols: only(protocol),
    workloads: only(workload),
    transports: only(transport),
    networks: only(network),
    connections: settings.defaultConnections,
    parties: [""],
    settings: {},
    kept: {},
  };
}

function prefer(options: Option[], suits: (option: Option) => boolean): Option | undefined {
  const available = options.filter((option) => !option.unavailable);
  return available.find(suits) ?? available[0];
}

export function withEntry(entries: Entry[], option: string): Entry[] {
  return [...entries, { id: nextId(entries), option, label: "", sweeps: {} }];
}

export function withCopy(entries: Entry[], entry: Entry): Entry[] {
  const copy = { ...entry, id: nextId(entries), label: "" };
  return entries.toSpliced(entries.indexOf(entry) + 1, 0, copy);
}

function nextId(entries: Entry[]): number {
  return Math.max(0, ...entries.map((entry) => entry.id)) + 1;
}

/** The entries that the catalog still offers, in the order that the spec has them. */
export function chosen(entries: Entry[], options: Option[]): [Entry, Option][] {
  return entries.flatMap((entry) => {
    const option = [...options, UNKNOWN_OPTION, FIXED_VERSION].find(
      ({ key }) => key === entry.option,
    );
    return option ? [[entry, option]] : [];
  });
}

export function partiesOf(draft: Draft, options: Options): Parties {
  const protocols = chosen(draft.protocols, options.protocols).flatMap(
    ([, it]) => it.protocol ?? [],
  );
  const most = mostParties(draft.parties, protocols);
  return { most, mostSoFar: Math.max(most, draft.mostPartiesSoFar ?? 0) };
}

export function isLinks({ key }: Parameter, option: Option): boolean {
  return key === LINKS && option.emulation !== undefined;
}

/** Without what is set aside for parties that no trial has. */
export function writtenParameters(entry: Entry, option: Option, parties: Parties): Fields {
  return Object.fromEntries(
    option.parameters.flatMap((parameter) => {
      const { key, schema } = parameter;
      const values = (entry.sweeps[key] ?? []).map((value) => {
        if (isLinks(parameter, option)) return sentLinks(linksIn(value), parties);
        return schema.perParty ? sentPlaces(value, parties) : value;
      });
      const value = writtenSweep(values, schema);
      return value === undefined ? [] : [[key, value]];
    }),
  );
}

/** A control that has been filled in overrides what was kept under its key. */
export function specOf(draft: Draft, options: Options): Record<string, unknown> {
  const present = partiesOf(draft, options);
  const axes = SPEC_AXES.map((axis): [string, unknown] => [
    axis,
    chosen(draft[axis], options[axis]).map(([entry, option]) => ({
      ...option.identity,
      ...entry.kept,
      ...writtenParameters(entry, option, present),
      ...filledIn({ label: entry.label }),
    })),
  ]);
  const parties = writtenSweep(draft.parties, PARTY_COUNT);
  return {
    ...draft.kept,
    ...filledIn({ name: draft.name }),
    ...Object.fromEntries(axes),
    connections: draft.connections,
    ...(parties && { parties: [parties].flat() }),
    ...filledIn(draft.settings),
  };
}

function filledIn(fields: Fields): Fields | undefined {
  return written(fields) as Fields | undefined;
}

/** The axes on which nothing is chosen. */
export function emptyAxes(draft: Draft, options: Options): string[] {
  const empty = SPEC_AXES.filter((axis) => chosen(draft[axis], options[axis]).length === 0);
  return draft.connections.length > 0 ? empty : [...empty, "connections"];
}

/** The first list or range that cannot be read. */
export function sweepProblem(draft: Draft, options: Options): Problem | undefined {
  const errors = SPEC_AXES.flatMap((axis) =>
    chosen(draft[axis], options[axis]).flatMap(([entry, option], index) =>
      option.parameters.map(({ key, schema }) => ({
        place: `${axis}[${index}].${key}`,
        message: sweepError(entry.sweeps[key] ?? [], schema),
      })),
    ),
  );
  errors.push({ place: "parties", message: sweepError(draft.parties, PARTY_COUNT) });
  return errors.find((error): error is Problem => error.message !== undefined);
}
