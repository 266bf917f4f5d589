import type { PhaseSpan } from "./api";

// From Okabe and Ito's set, and bright enough for both themes.
export const BLUE = "#1f87c4";
export const SKY = "#56b4e9";
export const ORANGE = "#e69f00";
export const GREEN = "#009e73";
export const PINK = "#cc79a7";
export const VERMILION = "#d55e00";
// Their set has eight, and some protocols have nine parties.
export const VIOLET = "#8b5cf6";

export const KIND_COLORS: Record<PhaseSpan["kind"], string> = {
  setup: ORANGE,
  offline: PINK,
  online: SKY,
};
