import { ACTION_KINDS } from '../../src/policy/actions.ts';
import type { Card } from '../../src/policy/types.ts';
import type { PaneView } from '../../src/supervisor/types.ts';
import { type Choice, offer } from '../layers/menu.tsx';
import { titleOf } from '../parts/pane-row.ts';
import type { Session } from '../session.ts';
import { bad, muted, warn } from '../text/theme.ts';
import { openCard } from './card.tsx';
import { undoTurn } from './diff.tsx';
import { reply } from './reply.ts';

/** Offers all that can be done to an agent. Each choice leads to its card. */
export function listActions(session: Session, pane: PaneView): Promise<void> {
  function choice(card: Card): Choice {
    const { summary } = ACTION_KINDS[card.action];
    const isUnwritten = ['send', 'answer'].includes(card.action) && !card.text;
    const refusal = !isUnwritten && card.refusal;
    return {
      label: card.option ? `choose "${card.option}"` : card.to ? `${summary}: ${card.to}` : summary,
      aside: refusal ? muted('not now') : card.risk && bad('risky'),
      about: refusal ? warn(refusal) : `${card.title}. On the command line: tend act ${card.action}`,
      unavailable: !!refusal,
      pick: () =>
        isUnwritten
          ? reply(session, pane)
          : card.action === 'undo'
            ? undoTurn(session, pane, card.turn)
            : openCard(session, card),
    };
  }
  return session.whenReady(session.services.client.offers(pane.id), (cards) =>
    offer(session, { title: `Actions for ${titleOf(pane)}`, paneId: pane.id, choices: cards.map(choice) }),
  );
}
