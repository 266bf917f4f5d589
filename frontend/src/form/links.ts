/** A spec's `links`, read and written as the cells of a matrix. Other links stay as they are. */

import { isSetAside, type Parties } from "./parties";
import { type Fields, isMapping, type Typed, without } from "./values";

export const LINKS = "links";
/** The one setting that both directions share. */
export const RTT = "rtt_ms";
export const ENDS = ["from", "to"];

export interface Direction {
  from: number;
  to: number;
}

export interface Cell extends Direction {
  setting: string;
}

export function linksIn(value: Typed | undefined): Fields[] {
  return Array.isArray(value) ? value.filter(isMapping) : [];
}

/** Undefined unless it joins two parties. */
export function directionOf(link: Fields): Direction | undefined {
  const [from, to] = ENDS.map((end) => (link[end] ? Number(link[end]) : NaN)) as [number, number];
  const areParties = [from, to].every((party) => Number.isInteger(party) && party >= 0);
  return areParties && from !== to ? { from, to } : undefined;
}

function lastParty(link: Fields): number {
  const direction = directionOf(link);
  return direction ? Math.max(direction.from, direction.to) : Infinity;
}

export function isAmong(link: Fields, parties: number): boolean {
  return lastParty(link) < parties;
}

export function sentLinks(links: Fields[], parties: Parties): Fields[] {
  return links.filter((link) => !isSetAside(lastParty(link), parties));
}

/** Whether what is set for this direction holds in the cell. */
export function reaches(direction: Direction | undefined, { from, to, setting }: Cell): boolean {
  if (direction?.from === from && direction.to === to) return true;
  return setting === RTT && direction?.from === to && direction.to === from;
}

/** As on the server, the last link that sets it wins. */
export function valueAt(links: Fields[], cell: Cell): string {
  const link = links.findLast((each) => each[cell.setting] && reaches(directionOf(each), cell));
  return (link?.[cell.setting] ?? "") as string;
}

/** A new link goes in party order, so that the order of typing does not change a trial's key. */
export function withValue(links: Fields[], cell: Cell, text: string): Fields[] {
  const { setting } = cell;
  const others = links.flatMap((link) => {
    if (!reaches(directionOf(link), cell)) return [link];
    const rest = without(link, setting);
    return Object.keys(rest).length > ENDS.length ? [rest] : [];
  });
  if (text === "") return others;
  const [from, to] =
    setting === RTT && cell.to < cell.from ? [cell.to, cell.from] : [cell.from, cell.to];
  const order = others
    .map(directionOf)
    .map((each) => (each ? each.from - from || each.to - to : -1));
  const same = order.indexOf(0);
  if (same >= 0) return others.with(same, { ...others[same], [setting]: text });
  const later = order.findIndex((each) => each > 0);
  const link = { from: String(from), to: String(to), [setting]: text };
  return others.toSpliced(later < 0 ? others.length : later, 0, link);
}

/** How many pairs or directions have a value of their own. */
export function countSet(links: Fields[], setting: string): number {
  const cells = links
    .filter((link) => link[setting])
    .map((link) => ENDS.map((end) => Number(link[end])))
    .map((ends) => String(setting === RTT ? ends.toSorted() : ends));
  return new Set(cells).size;
}

/** The cell that a place such as `2.rtt_ms` names, among the links that were sent. */
export function cellAt(sent: Fields[], [index, setting]: string[]): Cell | undefined {
  const link = sent[Number(index)];
  const direction = link && directionOf(link);
  return direction && setting && !ENDS.includes(setting) ? { ...direction, setting } : undefined;
}

export function cellName({ from, to, setting }: Cell): string {
  return setting === RTT
    ? `${setting} between parties ${from} and ${to}`
    : `${setting} from party ${from} to ${to}`;
}
