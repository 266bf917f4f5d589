/** A site's list of hosts or regions, as a row for each party. */

import { everyParty, isSetAside, type Parties } from "./parties";
import type { Schema } from "./schema";
import { type Typed, typedFrom, written } from "./values";

export interface Places {
  /** Longer than the largest trial only where a spec named more. */
  rows: Typed[];
  setAside: Typed[];
  /** The first is the only one given, and the site puts every party there. */
  firstServesAll: boolean;
  /** The parties that still need a place. */
  missing: number[];
}

export function sentPlaces(value: Typed, parties: Parties): Typed {
  if (!Array.isArray(value)) return value;
  return isSetAside(value.length - 1, parties) ? value.slice(0, parties.most) : value;
}

/** An untouched list shows its default, unless it is one of a sweep's values. */
export function placesOf(value: Typed, schema: Schema, parties: Parties, swept = false): Places {
  const own = Array.isArray(value) ? value : [];
  const usual = swept || !Array.isArray(schema.default) ? [] : schema.default.map(typedFrom);
  const sent = sentPlaces(own, parties) as Typed[];
  const given = value === "" ? usual.slice(0, parties.most) : sent;
  const rows = everyParty(Math.max(parties.most, given.length)).map((party) => given[party] ?? "");
  const filled = (written(rows) as Typed[]).length;
  const firstServesAll = schema.perParty?.oneServesAll === true && filled === 1;
  const blank = everyParty(parties.most).filter((party) => rows[party] === "");
  return {
    rows,
    setAside: own.slice(sent.length),
    firstServesAll,
    missing: firstServesAll || filled === 0 ? [] : blank,
  };
}

/** The other parties stay where they were, even if that was with the first. */
export function withPlace(places: Places, party: number, place: Typed): Typed[] {
  const { rows, setAside, firstServesAll } = places;
  const spread = firstServesAll && party > 0 ? rows.map(() => rows[0]!) : rows;
  const all = [...spread.with(party, place), ...setAside];
  return all.slice(0, all.findLastIndex((each) => each !== "") + 1);
}
