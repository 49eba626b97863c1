import { posix } from 'node:path';
import type { Source, TranscriptFormat } from '../agents/transcript/format.ts';
import type { Host } from '../host/types.ts';
import { HOUR } from '../text/duration.ts';
import { Conversation, type Keeping } from './conversation.ts';
import type { StepRecord } from './records.ts';
import { subagentFiles } from './subagent-files.ts';
import { OPENING, TranscriptFile } from './transcript-file.ts';

const INSTRUCTIONS = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];

/** One stored conversation with its subagents, read as far as it has been written. */
export class Transcript {
  conversation!: Conversation;
  /** The files and folders in which a change may add to it. */
  paths: string[] = [];
  private files = new Map<string, TranscriptFile>();
  private database: { version?: string; since: number; retell: ReturnType<TranscriptFormat['reader']> } | undefined;
  private wasRewritten = false;
  private latest: Promise<unknown> = Promise.resolve();

  constructor(
    readonly host: Host,
    private readonly format: TranscriptFormat,
    readonly source: Source,
    private readonly keeping: Keeping,
  ) {
    this.startOver();
  }

  /** Reads what is new, after any read that is under way. Resolves with whether the transcript exists. */
  update(): Promise<boolean> {
    const read = async () => {
      const exists = await (this.source.id === undefined ? this.readFiles() : this.readDatabase());
      if (this.conversation.mayBypassHooks) this.conversation.instructions ??= await this.readInstructions();
      return exists;
    };
    const next = this.latest.then(read, read);
    this.latest = next;
    return next;
  }

  /** This one if it still holds all of the latest so many turns, and otherwise the same transcript read whole. */
  async withLast(count: number): Promise<Transcript> {
    const turns = this.conversation.turns.slice(-count);
    if (this.keeping === 'all') return this;
    if (turns.length === count && turns.every(({ steps, stepCount }) => steps.length === stepCount)) return this;
    const whole = new Transcript(this.host, this.format, this.source, 'all');
    await whole.update();
    return whole;
  }

  missing = (): string[] => [
    ...new Set([
      ...(this.wasRewritten ? ['The transcript was rewritten. Turns that it no longer holds are left out.'] : []),
      ...(this.conversation.lacksStart ? ['The transcript lacks its start, so the first prompt is not known.'] : []),
      ...(this.lacksSubagents() ? ["Its subagents' transcripts were not found, so their steps are left out."] : []),
      ...[...this.files.values()].flatMap((file) => file.missing()),
    ]),
  ];

  private lacksSubagents(): boolean {
    const { hasSubagents, turns } = this.conversation;
    if (!hasSubagents || this.files.size !== 1) return false;
    const steps = turns.flatMap((turn) => turn.steps);
    const hasEnded = ({ step, isOpen }: StepRecord) => step.kind === 'subagent' && step.outcome === 'ok' && !isOpen;
    return steps.some(hasEnded) && !steps.some(({ parent }) => parent);
  }

  private startOver(): void {
    this.conversation = new Conversation(this.keeping);
    this.files = new Map();
  }

  private async readFiles(): Promise<boolean> {
    const { host, format, source } = this;
    const main = await host.stat(source.path, { isFrequent: true });
    if (!main) return false;
    let isIntact = await (this.files.get(source.path) ?? this.follow(source.path)).update(main, this.afterPiece);
    const { folder, files } = await subagentFiles(host, format, source.path, this.conversation);
    for (const { path, info } of files) {
      const file = this.files.get(path) ?? this.follow(path, await format.subagents?.parent(host, path));
      isIntact &&= await file.update(info, this.afterPiece);
    }
    const active = files.filter(
      ({ path, info }) => path.endsWith('.jsonl') && info.modifiedAt > main.modifiedAt - HOUR,
    );
    this.paths = [source.path, ...(folder ? [folder] : []), ...active.map(({ path }) => path)];
    if (isIntact) return true;
    this.wasRewritten = true;
    this.startOver();
    return this.readFiles();
  }

  private follow(path: string, parent?: string): TranscriptFile {
    const file = new TranscriptFile(this.host, path, this.format, this.format.reader(this.conversation, parent));
    this.files.set(path, file);
    return file;
  }

  private afterPiece = (): Promise<void> => this.conversation.lighten();

  /** A team may tell its agents to go around the hooks. */
  private async readInstructions(): Promise<string[]> {
    const [folder = ''] = this.conversation.folders;
    const read = async (path: string) =>
      (await this.host.stat(path))?.size ? ((await this.host.readFile(path, OPENING)) ?? '') : '';
    const names = folder.startsWith('/') ? INSTRUCTIONS : [];
    const texts = await Promise.all(names.map((name) => read(posix.join(folder, name)).catch(() => '')));
    return texts.flatMap((text) => text.split('\n').filter((line) => /no-verify|HUSKY/.test(line)));
  }

  private async readDatabase(): Promise<boolean> {
    const { host, format, source } = this;
    this.paths = [source.path, `${source.path}-wal`];
    const files = await Promise.all(this.paths.map((path) => host.stat(path)));
    if (!files[0] || !format.database) return false;
    this.database ??= { since: 0, retell: format.reader(this.conversation) };
    const version = JSON.stringify(files);
    if (version === this.database.version) return true;
    this.database.since = await format.database.changes(host, source, this.database.since, this.database.retell);
    this.database.version = version;
    return true;
  }
}
