/** How many parties a draft has, and what becomes of the settings of those it no longer has. */

import type { CatalogProtocol } from "../api/types";
import { formatList } from "../format";
import { PARTY_COUNT } from "./settings";
import { type Typed, writtenSweep } from "./values";

const FEWEST_PARTIES = 2;
const MOST_PARTIES = 32;

export interface Parties {
  /** In the largest trial. */
  most: number;
  /** The most that the form has had. Settings of later parties came from a spec, and are sent. */
  mostSoFar: number;
}

/** Smallest first. What is no number of parties is left for the server to report. */
export function countsIn(boxes: Typed[]): number[] {
  const counts = [writtenSweep(boxes, PARTY_COUNT)]
    .flat()
    .map(Number)
    .filter((count) => Number.isInteger(count) && count >= FEWEST_PARTIES && count <= MOST_PARTIES);
  return [...new Set(counts)].sort((a, b) => a - b);
}

export function mostParties(boxes: Typed[], protocols: CatalogProtocol[]): number {
  const counts = countsIn(boxes);
  const least = protocols.map((protocol) => protocol.min_parties);
  return Math.max(FEWEST_PARTIES, ...(counts.length > 0 ? counts : least));
}

export function isSetAside(party: number, { most, mostSoFar }: Parties): boolean {
  return party >= most && party < mostSoFar;
}

export function everyParty(count: number): number[] {
  return Array.from({ length: count }, (_, party) => party);
}

/** Such as "2 and 4 to 9", for numbers that rise. */
export function numbersText(numbers: number[]): string {
  const runs = Map.groupBy(numbers, (number, index) => number - index);
  return formatList(
    [...runs.values()].flatMap((run) =>
      run.length > 2 ? [`${run[0]} to ${run.at(-1)}`] : run.map(String),
    ),
  );
}

export function partiesNamed(parties: number[]): string {
  return `${parties.length === 1 ? "party" : "parties"} ${numbersText(parties)}`;
}

/** Which of these numbers of parties a protocol runs with. */
export function countsFor(
  { min_parties: least, max_parties: most }: CatalogProtocol,
  counts: number[],
): { taken: number[]; leftOut: number[] } {
  const allows = (count: number): boolean => count >= least && count <= most;
  return {
    taken: counts.length > 0 ? counts.filter(allows) : [least],
    leftOut: counts.filter((count) => !allows(count)),
  };
}
