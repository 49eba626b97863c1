import { Refusal } from '../../src/errors.ts';
import type { PaneView } from '../../src/supervisor/types.ts';
import type { Commands } from '../layer.ts';
import { unlessInWord, unlessTyping } from '../layers/stray-keys.ts';
import { nextStep } from '../next-step.ts';
import { openPager } from '../pager/pager.ts';
import { isAgent } from '../selection.ts';
import type { Session } from '../session.ts';
import { listActions } from './actions.ts';
import { openCard } from './card.tsx';
import { answerDialog } from './dialog.ts';
import { diffView, suggestedTurn, undoTurn } from './diff.tsx';
import { inInbox, takeStep } from './inbox.ts';
import { timelineView } from './log.ts';
import { bindAgent, logBlocker, rename, switchMode, toggleHandsOff } from './marks.ts';
import { declineWithReason, reply } from './reply.ts';
import { stepsView } from './steps.ts';
import { typeInto } from './typing.tsx';
import { whyView } from './why.ts';

const STEP_HINTS = { card: 'review', answer: 'answer', reply: 'reply', read: 'read', steps: 'look', actions: 'choose' };

/** The commands that are about the selected pane. */
export function paneCommands(session: Session): Commands {
  const { services, selection } = session;
  const { client } = services;
  const { pane } = selection;
  if (!pane) return {};

  const look = (work: () => Promise<void>) => async () => {
    await work();
    if (isAgent(pane) && pane.attention === 'unread') await client.markRead(pane.id);
  };
  // After these commands, keys reach the pane with no guard. At a dialog, an Enter among them would be a yes.
  const handingOver = (work: () => unknown) =>
    isAgent(pane) && pane.reading.dialog ? () => unlessTyping(session, work) : work;
  const title = `${isAgent(pane) ? pane.label : pane.id} scrollback`;
  const anyPane: Commands = {
    'pane.jump': handingOver(look(() => services.jump(pane.id))),
    'pane.scrollback': look(() => openPager(session, title, client.scrollback(pane.id))),
  };
  if (!isAgent(pane)) return anyPane;

  const on = (work: (session: Session, pane: PaneView) => unknown) => () => {
    if (!selection.isDisplaced) return work(session, pane);
    selection.select(pane);
    throw new Refusal(`The agent that you had selected has gone. The cursor is on ${pane.label} now.`);
  };
  const interrupt = () =>
    session.whenReady(client.prepare({ action: 'interrupt', pane: pane.id }), (card) => openCard(session, card));
  const step = nextStep(pane);
  const { dialog } = pane.reading;
  const inbox = inInbox(session, pane);
  return {
    ...anyPane,
    open: step
      ? { hint: STEP_HINTS[step.kind], run: on(() => takeStep(session, step)) }
      : { hint: false, run: on(listActions) },
    'pane.answer': dialog && on(() => answerDialog(session, pane, inbox)),
    'pane.decline': dialog?.kind === 'permission' && on(() => declineWithReason(session, pane)),
    'pane.actions': on(listActions),
    'pane.send': { hint: dialog?.kind !== 'permission' && 'reply', run: on(reply) },
    'pane.type': on(handingOver(() => typeInto(session, pane))),
    'pane.interrupt': on(interrupt),
    'pane.diff': on(() => diffView(session, pane)),
    'diff.undo': {
      hint: session.tab === 'diff' && 'undo turn',
      run: on(() => undoTurn(session, pane, session.tab === 'diff' ? undefined : suggestedTurn(pane))),
    },
    'pane.steps': on(stepsView),
    'pane.why': () => session.open(whyView(session, pane)),
    'pane.timeline': () => session.open(timelineView(session, pane)),
    'pane.hands-off': on(() => unlessInWord(session, () => toggleHandsOff(session, pane))),
    'pane.blocker': on(logBlocker),
    'pane.rename': on(rename),
    'pane.bind': !!pane.behind && { hint: 'allow keys', run: on(bindAgent) },
    'pane.mode': on(switchMode),
  };
}
