import type { KeyboardEvent, ReactNode } from "react";

import { type Cell, cellName, type Direction, reaches, valueAt, withValue } from "./links";
import { everyParty } from "./parties";
import type { Fields } from "./values";

interface Props {
  name: string;
  size: number;
  setting: string;
  links: Fields[];
  inherited: (cell: Cell) => string;
  /** The cell that was refused, and the element that says why. */
  refused?: { direction: Direction; reasonId: string };
  onChange: (links: Fields[]) => void;
}

/** One setting of every link. Plain inputs, because 32 parties have 992 of them. */
export function LinkMatrix(props: Props): ReactNode {
  const { name, size, setting, links, inherited, refused, onChange } = props;
  const parties = everyParty(size);

  function input(cell: Cell): ReactNode {
    const invalid = reaches(refused?.direction, cell);
    return (
      <input
        aria-label={cellName(cell)}
        aria-invalid={invalid}
        aria-describedby={invalid ? refused?.reasonId : undefined}
        autoComplete="off"
        spellCheck={false}
        placeholder={inherited(cell)}
        value={valueAt(links, cell)}
        onKeyDown={moveFocus}
        onChange={({ currentTarget }) =>
          onChange(withValue(links, cell, currentTarget.value.trimStart()))
        }
      />
    );
  }

  return (
    <div className="wide-table link-matrix">
      <table aria-label={name}>
        <thead>
          <tr>
            <th scope="col">From</th>
            {parties.map((to) => (
              <th key={to} scope="col">
                To {to}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {parties.map((from) => (
            <tr key={from}>
              <th scope="row">Party {from}</th>
              {parties.map((to) => (
                <td key={to}>{from !== to && input({ from, to, setting })}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function moveFocus(event: KeyboardEvent<HTMLInputElement>): void {
  const next = event.shiftKey || event.altKey || event.metaKey ? undefined : destination(event);
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select();
}

/** Left and right leave a cell only from the end of its text, or while all of it is selected. */
function destination(event: KeyboardEvent<HTMLInputElement>): HTMLInputElement | undefined {
  const here = event.currentTarget;
  const all = [...here.closest("table")!.querySelectorAll("input")];
  if (event.ctrlKey) return { Home: all[0], End: all.at(-1) }[event.key];
  const column = all.filter((it) => it.closest("td")!.cellIndex === here.closest("td")!.cellIndex);
  const row = all.filter((it) => it.closest("tr") === here.closest("tr"));
  const beside = (line: HTMLInputElement[], step: number) => line[line.indexOf(here) + step];
  return {
    ArrowUp: beside(column, -1),
    ArrowDown: beside(column, 1),
    Enter: beside(column, 1),
    ArrowLeft: here.selectionStart === 0 ? beside(row, -1) : undefined,
    ArrowRight: here.selectionEnd === here.value.length ? beside(row, 1) : undefined,
  }[event.key];
}
