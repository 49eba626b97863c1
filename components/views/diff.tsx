import type { Scope } from '../../src/snapshots/types.ts';
import type { PaneView } from '../../src/supervisor/types.ts';
import type { TurnName } from '../../src/trail/turn-name.ts';
import type { Commands, Layer, Size } from '../layer.ts';
import { clamp, moves } from '../layers/viewport.ts';
import { type DiffEntry, diffEntries, entryLines } from '../parts/diff-lines.ts';
import { lineCounts } from '../parts/pane-row.ts';
import { inside, Panel } from '../parts/panel.tsx';
import { readDiff } from '../reading.ts';
import { findPane, isAgent } from '../selection.ts';
import type { Session } from '../session.ts';
import { joined, type Line, line } from '../text/line.ts';
import { DOT, keycap, muted, strong } from '../text/theme.ts';
import { wrap } from '../text/wrap.ts';
import { openCard } from './card.tsx';
import { write } from './reply.ts';

export const undoTurn = (session: Session, pane: PaneView, turn?: TurnName): Promise<void> =>
  session.whenReady(session.services.client.prepare({ action: 'undo', pane: pane.id, turn }), (card) =>
    openCard(session, card),
  );

/** The turn whose undo tend suggests. */
export const suggestedTurn = ({ finding: { proposal } }: PaneView): TurnName | undefined =>
  proposal?.action === 'undo' ? proposal.turn : undefined;

/** An agent's changes, with a cursor on their lines. Only the lines in view are laid out. */
export function diffView(session: Session, pane: PaneView, first: Scope = {}): void {
  let range = first;
  let entries: DiffEntry[] = [];
  let [cursor, top, inView] = [0, 0, 1];
  let diff = load();
  /** The agent's latest change when an undo was offered. Once that is another, the diff on view is history. */
  let beforeUndo: string | undefined;
  const latestChange = () => [findPane(session.state, pane.id)].find(isAgent)?.work?.latest?.id;

  function load() {
    [entries, cursor, top] = [[], 0, 0];
    const wanted = range;
    return session.load(() => readDiff(session, pane, wanted));
  }

  function show(next: Scope) {
    range = next;
    diff = load();
  }

  const move = (count: number) => {
    cursor = clamp(cursor + count, 0, entries.length - 1);
  };

  function nextFile() {
    const starts = entries.flatMap((entry, index) => ('file' in entry && !entry.line && !entry.gap ? index : []));
    cursor = starts.find((start) => start > cursor) ?? starts[0] ?? 0;
  }

  function comment({ file, line: shown }: Extract<DiffEntry, { file: unknown }>) {
    const place = !shown
      ? file.path
      : shown.after
        ? `${file.path}, line ${shown.after}`
        : `${file.path}, the removed line ${shown.before}`;
    const quote = shown ? `\n> ${shown.text.trim().slice(0, 200).replaceAll('@', '\\@')}` : '';
    const frame = (text: string) => `A comment on your change to ${place.replaceAll('@', '\\@')}:${quote}\n\n${text}`;
    write(session, pane, {
      action: 'send',
      title: `Comment for ${pane.label}`,
      about: place + quote,
      hint: 'send',
      frame,
    });
  }

  async function markSeen(seenTo: number) {
    session.close(layer);
    const { client } = session.services;
    await client.invoke('diff', { pane: pane.id, markSeen: true, upTo: seenTo });
    await client.markRead(pane.id);
    session.tell(line(`Marked the changes of ${pane.label} as seen.`));
  }

  function undo(turn: TurnName | undefined) {
    beforeUndo = latestChange();
    return undoTurn(session, pane, turn);
  }

  function commands(): Commands {
    const { value } = diff;
    const entry = entries[cursor];
    const { name, older, newer } = value ?? {};
    const hasFiles = !!value?.files.length;
    return {
      ...moves(inView, move),
      'pane.next': (value?.files.length ?? 0) > 1 && { hint: 'next file', run: nextFile },
      'diff.comment': entry && 'file' in entry && (() => comment(entry)),
      'diff.undo': hasFiles && !range.all && !range.unseen && (() => undo(name)),
      'diff.seen': hasFiles && (() => markSeen(value.cursor)),
      'diff.scope': range.all
        ? { hint: 'show last turn', run: () => show({}) }
        : range.unseen
          ? { hint: 'show all turns', run: () => show({ all: true }) }
          : { hint: 'show unseen', run: () => show({ unseen: true }) },
      'diff.older': older !== undefined && (() => show({ turn: older })),
      'diff.newer': newer !== undefined && (() => show({ turn: newer })),
      quit: { hint: false, run: () => session.close(layer) },
    };
  }

  /** The rows in view, each with its entry. Scrolls as far as it must to keep the cursor among them. */
  function visible({ width, height }: Size): { index: number; text: Line }[] {
    top = clamp(top, cursor - height + 1, cursor);
    const laidOut = entries.slice(top, top + height).map((entry) => entryLines(entry, width - 1));
    while (top < cursor && laidOut.slice(0, cursor - top + 1).flat().length > height) {
      laidOut.shift();
      top++;
    }
    const rows = laidOut.flatMap((lines, offset) =>
      lines.map((text, row) => ({
        index: top + offset,
        text: line(top + offset === cursor && row === 0 ? keycap('▸') : ' ', text),
      })),
    );
    inView = Math.max(1, (rows[height - 1]?.index ?? top + height) - top);
    return rows.slice(0, height);
  }

  function draw(size: Size) {
    if (beforeUndo && latestChange() !== beforeUndo) {
      beforeUndo = undefined;
      show({});
    }
    const value = diff.get();
    if (value && entries.length === 0) {
      entries = diffEntries(value);
      cursor = Math.max(
        0,
        entries.findIndex((entry) => 'file' in entry && entry.line && entry.line.kind !== 'context'),
      );
    }
    const rows = visible(inside(size));
    return (
      <Panel
        {...size}
        title={joined([strong(`${pane.label}'s changes`), value?.title], DOT)}
        aside={value && lineCounts(value.added, value.removed)}
        lines={
          rows.length > 0 ? rows.map(({ text }) => text) : wrap(muted(diff.whyEmpty('No changes.')), size.width - 4)
        }
        foot={entries.length > rows.length && muted(`${cursor + 1} of ${entries.length}`)}
        onClick={({ y }) => {
          cursor = rows[y - 1]?.index ?? cursor;
        }}
        onWheel={(step) => move(3 * step)}
      />
    );
  }

  const layer: Layer = { commands, draw };
  session.open(layer);
}
