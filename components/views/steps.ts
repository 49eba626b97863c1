import type { TurnJson } from '../../src/operations/trail/json.ts';
import type { PaneView } from '../../src/supervisor/types.ts';
import { plural } from '../../src/text/words.ts';
import { browser, type Item } from '../layers/browser.tsx';
import { page, settled } from '../layers/page.tsx';
import { ask } from '../layers/prompt.tsx';
import { signLines, turnHeading, turnLines } from '../parts/step-lines.ts';
import { readTurns } from '../reading.ts';
import { findPane, isAgent } from '../selection.ts';
import type { Session } from '../session.ts';
import { type Line, line } from '../text/line.ts';
import { muted, strong } from '../text/theme.ts';
import { paragraphs } from '../text/wrap.ts';
import { diffView, suggestedTurn, undoTurn } from './diff.tsx';
import { reply } from './reply.ts';

const SHOWN_TURNS = 50;
const FOLLOW_MS = 2000;
const WHOLE = Number.POSITIVE_INFINITY;

/** What an agent did, turn by turn, with the latest in view. Opening it counts as reading its answer and its signs. */
export function stepsView(session: Session, pane: PaneView): Promise<void> {
  const turns = session.load(() => readTurns(session, pane, SHOWN_TURNS), FOLLOW_MS);
  /** The signs that would otherwise be out of view: those of earlier turns, and those that belong to none. */
  const signs = (latest: TurnJson | undefined, width: number) =>
    pane.shownSigns
      .filter(({ evidence }) => !latest?.signs.some((sign) => sign.evidence === evidence))
      .flatMap((sign) => [[], ...signLines(sign, width, WHOLE)]);
  let laidOut: { turns: unknown; content(width: number): Line[] } | undefined;

  function content(width: number): Line[] {
    const read = turns.get();
    if (!read?.length) return paragraphs(turns.whyEmpty(pane.reading.answer || 'No turns yet.'), width);
    if (laidOut?.turns !== read) {
      const lines = (room: number) => read.flatMap((turn) => [[], ...turnLines(turn, pane.cwd, room, WHOLE)]).slice(1);
      laidOut = { turns: read, content: settled((room) => [...lines(room), ...signs(read.at(-1), room)]) };
    }
    return laidOut.content(width);
  }

  const commands = {
    'pane.diff': () => diffView(session, pane),
    'diff.undo': () => undoTurn(session, pane, suggestedTurn(pane)),
    'pane.send': () => {
      const current = findPane(session.state, pane.id);
      reply(session, isAgent(current) && current.key === pane.key ? current : pane);
    },
    quit: { hint: false as const, run: () => session.close() },
  };
  session.open(page(`What ${pane.label} did`, content, commands, { atEnd: true }));
  return session.services.client.markRead(pane.id);
}

/** Asks for words, and lists the turns of any agent that hold them. */
export function searchTurns(session: Session): void {
  function goTo(pane: PaneView) {
    session.selection.filter = '';
    session.selection.select(pane);
    session.close();
  }

  function submit(search: string) {
    const found = session.load(
      async () => (await session.services.client.invoke<TurnJson>('trail', { search })).outputs,
    );
    const item = (turn: TurnJson, index: number): Item => {
      const pane = findPane(session.state, turn.target);
      const [name, folder] = isAgent(pane) ? [pane.label, pane.cwd] : [turn.target, ''];
      return {
        id: String(index),
        label: line(strong(`${name} `), turnHeading(turn), muted(`  ${plural(turn.steps.length, 'step')}`)),
        detail: (width) => turnLines(turn, folder, width, WHOLE),
        commands: { 'pane.jump': isAgent(pane) && { hint: 'go to the agent', run: () => goTo(pane) } },
      };
    };
    const empty = () => found.whyEmpty('No agent said or ran that.');
    session.open(
      browser(session, { title: `Turns with "${search}"`, items: () => (found.get() ?? []).map(item), empty }),
    );
  }
  ask(session, { title: 'Find in what all agents said and ran', hint: 'find', submit });
}
