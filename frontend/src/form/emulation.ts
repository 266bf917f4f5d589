/** What the links of an emulated network inherit from its parameters and its preset. */

import type { Entry } from "./draft";
import { type Cell, LINKS, linksIn, RTT, valueAt, withValue } from "./links";
import { CUSTOM_NETWORK, type Option } from "./options";
import { everyParty } from "./parties";
import { type Fields, type Typed, typedFrom, writtenSweep } from "./values";

const NO_VALUE_MEANS: Record<string, string> = { bandwidth_mbit: "unlimited", queue_ms: "auto" };

function ownValue(entry: Entry, option: Option, setting: string): Typed | undefined {
  const schema = option.parameters.find(({ key }) => key === setting)?.schema ?? {};
  return writtenSweep(entry.sweeps[setting] ?? [], schema);
}

/** What holds in each cell of a setting while it is empty. */
export function inheritance(entry: Entry, option: Option, setting: string): (cell: Cell) => string {
  const own = ownValue(entry, option, setting);
  const usual = option.parameters.find(({ key }) => key === setting)?.schema.default;
  const value = own === undefined ? typedFrom(usual) : own;
  const common = typeof value === "string" ? value : value ? "swept" : NO_VALUE_MEANS[setting];
  const presetLinks = linksIn(option.emulation?.preset[LINKS]);
  return (cell) => valueAt(presetLinks, cell) || (common ?? "none");
}

/** The same links as a network of the user's own, which any number of parties can join. */
export function asCustomNetwork(entry: Entry, option: Option): Entry {
  const { preset, maxParties } = option.emulation!;
  const common = Object.entries(preset)
    .filter(([key]) => key !== LINKS && ownValue(entry, option, key) === undefined)
    .map(([key, value]): [string, Typed[]] => [key, [value]]);
  const presetLinks = linksIn(preset[LINKS]);
  // Each pair gets its own, so that an rtt_ms for the new parties leaves these as they are.
  const commonRtt = ownValue(entry, option, RTT) === undefined ? (preset[RTT] as string) : "";
  const pairs = everyParty(maxParties).flatMap((to) =>
    everyParty(to).map((from): Cell => ({ from, to, setting: RTT })),
  );
  const filled = (links: Fields[], cell: Cell): Fields[] =>
    withValue(links, cell, valueAt(links, cell) || valueAt(presetLinks, cell) || commonRtt);
  const matrices = (entry.sweeps[LINKS] ?? [""]).map((each) => pairs.reduce(filled, linksIn(each)));
  return {
    ...entry,
    option: CUSTOM_NETWORK,
    label: entry.label || `${option.title}, extended`,
    sweeps: { ...entry.sweeps, ...Object.fromEntries(common), [LINKS]: matrices },
  };
}
