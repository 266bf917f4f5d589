/** A run's phases, each taken over all its parties. */

import type { PhaseSpan } from "./api";
import { KIND_COLORS } from "./colors";
import type { Span } from "./span";

// Phases of one kind share a colour, so neighbours differ in strength.
const OPACITIES = [0.22, 0.48];

export interface WholePhase {
  name: string;
  kind: PhaseSpan["kind"];
  /** From the first party's start to the last one's end. */
  span: Span;
  /** The most time that a party spent in it. */
  longestMs: number;
  color: string;
  opacity: number;
}

export function keyOf({ name, kind }: Pick<PhaseSpan, "name" | "kind">): string {
  return name === kind ? name : `${name} (${kind})`;
}

/** By key, in the order in which they began. */
export function wholePhases(phases: PhaseSpan[]): Map<string, WholePhase> {
  const inOrder = phases.toSorted((a, b) => a.start_ms - b.start_ms);
  const whole = new Map<string, WholePhase>();
  for (const [key, spans] of Map.groupBy(inOrder, keyOf)) {
    const { name, kind, start_ms } = spans[0]!;
    const times = [...Map.groupBy(spans, ({ party }) => party).values()].map((own) =>
      own.reduce((sum, each) => sum + each.end_ms - each.start_ms, 0),
    );
    const earlierOfKind = [...whole.values()].filter((each) => each.kind === kind).length;
    whole.set(key, {
      name,
      kind,
      span: [start_ms, Math.max(...spans.map((each) => each.end_ms))],
      longestMs: Math.max(...times),
      color: KIND_COLORS[kind],
      opacity: OPACITIES[earlierOfKind % OPACITIES.length]!,
    });
  }
  return whole;
}
