import { BoundedMap } from '../../agents/transcript/memory.ts';
import { beganBy } from '../../policy/began-by.ts';
import type { Pane } from '../../policy/facts.ts';
import { DAY } from '../../text/duration.ts';
import { noteConversations, type SeenConversation } from '../../trail/earlier.ts';
import { type Author, readSummaries, summaryEntry, summaryRef } from '../../trail/summaries.ts';
import { totalOf } from '../../trail/tally.ts';
import type { Turn, TurnSummary } from '../../trail/types.ts';
import type { MakeDuty } from '../duty.ts';

/** A running turn is stored when it starts and when it gains a sign, in case it never ends. */
const markOf = ({ ending, signs, tokens }: Turn | TurnSummary) =>
  `${ending} ${ending && totalOf(tokens)} ${signs.map(({ key, over }) => (ending && over ? `${key}.` : key))}`;

const wasSentBack = (pane: Pane, turn: Turn): true | undefined =>
  beganBy(turn, pane.record.actions)?.action === 'send-back' || undefined;

/** Keeps a short summary of each turn in the db, for the report after the agent has gone. */
export const turnSummaries: MakeDuty = ({ store, clock, watched }) => {
  const handled = new WeakSet<Turn[]>();
  let marks: BoundedMap<string> | undefined;

  function storedMarks(): BoundedMap<string> {
    const stored = new BoundedMap<string>(10_000);
    for (const turn of readSummaries(store, clock.now() - DAY)) stored.set(summaryRef(turn, turn), markOf(turn));
    return stored;
  }

  /** The turns of a pane that are not stored as they now are. */
  function unstored(pane: Pane, swarm: string, turns: Turn[]): { turn: Turn; author: Author; pane: Pane }[] {
    marks ??= storedMarks();
    const { key, id, agent, account, root, repo } = pane;
    const author: Author = {
      ...{ pane: key, paneId: id, swarm, agent, account, root, repo },
      name: pane.label ?? pane.name,
      host: watched(id)?.pane.tmux.host.name ?? 'local',
      conversation: pane.trail.value?.conversation,
      branch: pane.history.value?.branch,
    };
    const isRecent = ({ endedAt = clock.now() }: Turn) => endedAt > clock.now() - DAY;
    return turns
      .filter((turn) => isRecent(turn) && marks?.get(summaryRef(turn, author)) !== markOf(turn))
      .map((turn) => ({ turn, author, pane }));
  }

  return {
    judged({ judgement: { swarm } }) {
      const fresh = swarm.panes.flatMap((pane) => {
        const turns = pane.trail.value?.turns;
        return turns?.length && !handled.has(turns) ? { pane, turns } : [];
      });
      if (fresh.length === 0) return;
      const current = fresh.flatMap(({ pane: { key, agent, trail } }): [string, SeenConversation][] =>
        trail.value?.source ? [[key, { agent, source: trail.value.source, at: clock.now() }]] : [],
      );
      noteConversations(store, current);
      const changed = fresh.flatMap(({ pane, turns }) => unstored(pane, swarm.name, turns));
      // One write for the whole swarm, since each waits for the disk.
      store.log.appendAll(changed.map(({ turn, author, pane }) => summaryEntry(turn, author, wasSentBack(pane, turn))));
      for (const { turn, author } of changed) marks?.set(summaryRef(turn, author), markOf(turn));
      for (const { turns } of fresh) handled.add(turns);
    },
  };
};
