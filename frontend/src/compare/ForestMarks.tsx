import type { ReactNode } from "react";

import { formatNumber } from "../format";
import type { Pair } from "./api";
import type { RatioScale } from "./forest";
import { colouredAs, formatRatio } from "./wording";

export function ForestAxis({ scale }: { scale: RatioScale }): ReactNode {
  return (
    <div className="forest-axis" aria-hidden>
      {scale.ticks.map((tick) => (
        <span key={tick} style={{ left: `${scale.percentOf(tick)}%` }}>
          {formatNumber(tick)}
        </span>
      ))}
    </div>
  );
}

interface RowProps {
  pair: Pair;
  scale: RatioScale;
  measurement: string;
}

/** One row of the forest plot. It fills its cell, so that the rows' lines and bands join. */
export function ForestRow({ pair, scale, measurement }: RowProps): ReactNode {
  const { ratio, ci_low: low, ci_high: high, verdict } = pair;
  const x = (value: number) => `${scale.percentOf(value)}%`;
  const bandWidth = scale.percentOf(scale.band[1]) - scale.percentOf(scale.band[0]);
  const name =
    ratio === null
      ? "No ratio"
      : `Ratio ${formatRatio(ratio)}, against a band from ${scale.band.map(formatRatio).join(" to ")}`;
  return (
    <svg
      className="forest-row"
      data-verdict={colouredAs(verdict, measurement)}
      role="img"
      aria-label={name}
    >
      <rect className="forest-band" x={x(scale.band[0])} width={`${bandWidth}%`} height="100%" />
      {scale.ticks.map((tick) => (
        <line
          key={tick}
          className={tick === 1 ? "forest-one" : "forest-tick"}
          x1={x(tick)}
          x2={x(tick)}
          y2="100%"
        />
      ))}
      {low !== null && high !== null && (
        <line className="forest-interval" x1={x(low)} x2={x(high)} y1="50%" y2="50%" />
      )}
      {ratio !== null && <circle className="forest-ratio" cx={x(ratio)} cy="50%" r={4} />}
    </svg>
  );
}
