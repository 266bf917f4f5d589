import type { EChartsOption } from "echarts";
import { lazy, type PointerEvent, type ReactNode, Suspense, useState } from "react";

import { type Frame, marginsOf, plotWidth, xOf } from "./frame";
import { lengthOf, type Span } from "./span";

const EChart = lazy(() => import("./LineEChart"));

// A shorter drag is a click that slipped.
const LEAST_DRAG_PX = 6;

interface Props {
  frame: Frame;
  option: EChartsOption;
  height: number;
  description: string;
  onZoom: (span: Span) => void;
}

/** A plot over time. Dragging across it zooms, through the parent, so that all plots follow. */
export function TimePlot({ frame, option, height, description, onZoom }: Props): ReactNode {
  const [drag, setDrag] = useState<Span>();
  const chosen = drag?.toSorted((a, b) => a - b) as Span | undefined;
  const width = chosen ? xOf(frame, chosen[1]) - xOf(frame, chosen[0]) : 0;

  function timeAt({ clientX, currentTarget }: PointerEvent): number {
    const x = clientX - currentTarget.getBoundingClientRect().left - marginsOf(frame.width).left;
    const share = Math.max(0, Math.min(1, x / plotWidth(frame.width)));
    return frame.span[0] + share * lengthOf(frame.span);
  }

  return (
    <div
      className="why-plot"
      style={{ height }}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        setDrag([timeAt(event), timeAt(event)]);
      }}
      onPointerMove={(event) => drag && setDrag([drag[0], timeAt(event)])}
      onPointerUp={() => chosen && width >= LEAST_DRAG_PX && onZoom(chosen)}
      onLostPointerCapture={() => setDrag(undefined)}
    >
      <Suspense>
        <EChart
          option={option}
          width={frame.width}
          height={height}
          description={description}
          onPick={() => undefined}
        />
      </Suspense>
      {chosen && <div className="why-selection" style={{ left: xOf(frame, chosen[0]), width }} />}
    </div>
  );
}
