/** Which of a run's flights are drawn. */

import type { Flight, Timeline } from "./api";
import { directionOf } from "./traffic";

export const EVERY_FLIGHT = "All flights";
// With more, those of different pairs cross too often to be followed.
const MOST_FLIGHTS_AT_FIRST = 60;

const toParty = ({ target }: Pick<Flight, "target">): string => `To party ${target}`;
const GROUPS = {
  Receiver: toParty,
  Sender: ({ source }: Flight): string => `From party ${source}`,
  Direction: directionOf,
};

export function passes(flight: Flight, filter: string): boolean {
  return filter === EVERY_FLIGHT || Object.values(GROUPS).some((name) => name(flight) === filter);
}

export function filterGroups(flights: Flight[]): { group: string; items: string[] }[] {
  return Object.entries(GROUPS).map(([group, name]) => ({
    group,
    items: [...new Set(flights.map(name))].sort(inPartyOrder),
  }));
}

export function inPartyOrder(one: string, other: string): number {
  return one.localeCompare(other, "en", { numeric: true });
}

/** A crowd is cut down to what the party that read last was waiting for. */
export function firstFilter({ parties, flights }: Pick<Timeline, "parties" | "flights">): string {
  if (parties <= 2 || flights.length <= MOST_FLIGHTS_AT_FIRST) return EVERY_FLIGHT;
  return toParty(flights.reduce((last, each) => (each.read_ms > last.read_ms ? each : last)));
}
