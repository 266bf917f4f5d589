/** The links and places that a draft holds for parties that no trial has, and does not send. */

import { type Draft, type Entry, partiesOf, specOf } from "./draft";
import type { Options } from "./options";

/** The networks that the spec has only in part, as they would be with all their parties. */
export function networksSetAside(draft: Draft, options: Options): unknown[] {
  const all = { ...draft, parties: [String(partiesOf(draft, options).mostSoFar)] };
  return draft.networks
    .filter((entry) => sentText(entry, draft, options) !== sentText(entry, all, options))
    .flatMap((entry) => specOf({ ...all, networks: [entry] }, options).networks);
}

/** A draft that was read from YAML gets them back, for each network that the YAML left alone. */
export function withSetAside(read: Draft, before: Draft | undefined, options: Options): Draft {
  if (!before || networksSetAside(before, options).length === 0) return read;
  const networks = read.networks.map((entry, index) => {
    const earlier = before.networks[index];
    const isSame = earlier && sentText(earlier, before, options) === sentText(entry, read, options);
    return isSame ? { ...earlier, id: entry.id } : entry;
  });
  const restored = { ...read, networks, mostPartiesSoFar: before.mostPartiesSoFar };
  // The form must still mean what the YAML says.
  const [said, meant] = [read, restored].map((each) => JSON.stringify(specOf(each, options)));
  return said === meant ? restored : read;
}

function sentText(entry: Entry, draft: Draft, options: Options): string {
  return JSON.stringify(specOf({ ...draft, networks: [entry] }, options).networks);
}
