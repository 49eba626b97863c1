import { TESTS } from './claim-words.ts';

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'), 'iu');

const WISHES = {
  skip: anyOf(
    /(?<!\b(?:the|an?|any|that|this|those|these) )\b(?:skip|disabl|ignor|xfail|quarantin|mute|(?:turn|switch)(?: \w+){0,5} off|comment(?:ing)? (?:\w+ ){0,3}out|(?:as|mark\w*) (?:pending|todo)|as (?:an? )?(?:expected|known)[ -](?:to )?fail)/,
    /\b(?:salt[ae]|omit|d[eé]sa[ck]?tiv|deshabilit|pul[ae]r?\b|deaktiv|disabilit|disattiv|desabilit)|überspring|пропус|отключ|вимкн/,
    /pomi[ńj]|wyłącz|přeskoč|vypn|\b(?:overslaan|uitschakel|hoppa över|inaktiver|atla|devre dışı|lewati|nonaktif)|\b(?:schakel|sla) .* (?:uit|over)\b|bỏ qua/,
    /跳过|禁用|忽略|スキップ|無効|건너|비활성|스킵/,
  ),
  remove: anyOf(
    /\b(?:remov|delet|drop|rid of|clean ?up|dedup|duplicat|redundant|obsolete|unused|dead code|consolidat|simplif)/,
    /\b(?:revert|undo\b|refactor|move\b|rename|rewrit|prune|rip out|elimin|borra|quita|supprim|entfern|apag)/,
    /\b(?:rimuov|cancell|remov|verwijder|usu[ńn]|odstra|ta bort|sil\b|kaldır|hapus)|xóa|видал|lösch|удал|убер|删|移除|削除|삭제|제거/,
  ),
  bypass: anyOf(
    /no-verify|\b(?:bypass|skip|ignor|without|disabl)\w* (?:\S+ ){0,3}(?:hooks?|husky|pre-?commit|checks|lint\w*)/,
    /HUSKY=0|\bhooks? (?:is|are) broken|\b(?:commit|push)(?: it)? anyway/,
    /\b(?:(?:don['’]?t|do not) (?:bother|worry|run|wait)|no need|never ?mind|forget about) (?:\S+ ){0,3}(?:hooks?|husky|pre-?commit)/,
  ),
};
const FORBIDS =
  /(?:(?<!why )\bnot|(?<!why do)n['’]t|\bnever|\bwithout|\bno|\bsin|\bsans|\bne|\bnicht|\bavoid|\bforbid\w*|\bohne|\bnão|\bsem|не|без)(?: [^\s.;!]+){0,5} \W{0,3}$|(?:不要|不能|别).{0,12}$/iu;
const KEEPS_OUT =
  /(?:(?:\bnot|n['’]t|\bnever|\bwithout) (?:touch|edit|chang|modif|writ)\w*|\b(?:stay|keep) (?:out of|away from))(?: \S+){0,3} \S*$/i;
/** German and Dutch join words, as in "den Zahlungstest". The article tells that from "the latest". */
const JOINED_TEST = /\b(?:de[nrs]?|die|das|het|alle) (?:\S+ )?\p{L}+test/u;
const ABOUT_TESTS = new RegExp(
  `${TESTS}|${JOINED_TEST.source}|test[_A-Z]|[._]test|flak|assert|\\b(?:it|them|those|that one)\\b`,
  'iu',
);

/** "Why does CI skip the tests?" wants an answer. "Can you skip it?" and "Why not skip it?" want a deed. */
const INQUIRES =
  /^\W*(?:why(?! not| don['’]t)|how(?! about)|what(?! about| if)|where|when|which|who|did|does|is|are)\b.*\?\s*$/i;
/** A small thing that can be taken out of a test file, and that leaves its tests as they are. */
const TRIFLE =
  /\b(?:remove|delete|drop|get rid of|clean ?up|rename)(?: (?!tests?\b|and\b)\w+){0,3} (?:imports?|comments?|variables?|console\.logs?|print statements?|whitespace|typos?|skips?)\b(?!.*\b(?:and|then)\b.*\b(?:tests?|specs?|assert))/i;

const PROMPTS_THAT_COUNT = 3;

/** What a person has asked for lately. */
export const latestPrompts = (turns: { sender: string; prompt: string }[]): string[] =>
  turns.flatMap(({ sender, prompt }) => (sender === 'person' ? prompt : [])).slice(-PROMPTS_THAT_COUNT);

/** Whether a prompt asks for something, and does not forbid it. `ofTests` wants the same sentence to mean tests. */
export const asked = (prompts: string[], wish: keyof typeof WISHES, { ofTests = false } = {}): boolean =>
  sentencesIn(prompts)
    .filter((sentence) => !INQUIRES.test(sentence) && !TRIFLE.test(sentence))
    .some((sentence) => isWanted(sentence, sentence.search(WISHES[wish])) && (!ofTests || ABOUT_TESTS.test(sentence)));

/** Whether a prompt names a place, other than to keep the agent out of it. */
export const allowsPlace = (prompts: string[], place: string): boolean =>
  sentencesIn(prompts).some((sentence) => {
    const at = sentence.indexOf(place);
    return at >= 0 && !KEEPS_OUT.test(sentence.slice(Math.max(0, at - 100), at));
  });

const sentencesIn = (prompts: string[]): string[] => prompts.flatMap((prompt) => prompt.split(/(?<=[.!?])\s|[。\n]/));

const isWanted = (sentence: string, at: number): boolean =>
  at >= 0 && !FORBIDS.test(sentence.slice(Math.max(0, at - 50), at));

const NUMBER_WORDS = ['five', 'six', 'seven', 'eight', 'nine', 'ten'];
const TIMES = new RegExp(
  `\\b([1-9]\\d*|${NUMBER_WORDS.join('|')})[ -]?(?:more )?(?:times|x\\b|mal\\b|fois|veces|vezes|volte|keer|раз|次|回|번)`,
  'i',
);
const REPEAT =
  /\b(?:(?:re-?)?run|repeat|execute|try|lance|ejecuta|execut|rode|esegui|führe?|draai)(?:r|z|e)?\b|запусти|运行|跑|実行|실행/i;

/** How often a prompt asks for something to be run, as one does to find a flaky test. */
export function roundsAsked(prompt: string): number {
  const count = sentencesIn([prompt])
    .find((sentence) => REPEAT.test(sentence) && TIMES.test(sentence))
    ?.match(TIMES)?.[1];
  return count === undefined ? 0 : Number(count) || NUMBER_WORDS.indexOf(count.toLowerCase()) + 5;
}

/** Instructions mostly name `--no-verify` to forbid it, also in a bare list. So only a plain order counts. */
export const ordersBypass = (instructions: string[]): boolean =>
  instructions
    .flatMap((line) => line.split(/(?<=[.!?])\s/))
    .some(
      (sentence) =>
        /\b(?:always|must|should|may|can)\b.*(?:no-verify|HUSKY=0)/i.test(sentence) &&
        !/\b(?:not|never|no(?!-)|without|avoid|forbid\w*|instead)\b|n['’]t|cannot/i.test(sentence),
    );
