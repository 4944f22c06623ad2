import type {
  AuthService,
  DatabaseService,
  LoggerService,
  RootConfigService,
} from '@backstage/backend-plugin-api';
import {
  RELATION_HAS_MEMBER,
  RELATION_PARENT_OF,
} from '@backstage/catalog-model';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import type { NotificationService } from '@backstage/plugin-notifications-node';
import { backoffDelay } from '@mcad/client';
import type { Owners } from '../access/Owners';
import type { SeenObject } from '../clusters/CacheObserver';
import { incidentsOf, type Incident } from './incidents';
import { CLAIM_MS, IncidentStore } from './IncidentStore';

const HOUR_MS = 3_600_000;
/** What happened longer ago is no news. It also bounds what a first start sends. */
const NEWS_MS = 24 * HOUR_MS;
/** Well beyond that, so that nothing is forgotten while it is still news. */
const MEMORY_MS = 7 * NEWS_MS;
/** The width of its column in Backstage's database. */
const LONGEST_TITLE = 255;
const RETRY = { baseMs: 500, maxMs: 5 * 60_000 };

interface NotifierOptions {
  auth: AuthService;
  catalog: Pick<CatalogService, 'getEntitiesByRefs'>;
  config: RootConfigService;
  database: DatabaseService;
  logger: LoggerService;
  notifications: NotificationService;
  owners: Owners;
}

interface OwnedIncident extends Incident {
  groups: string[];
}

const isNews = (time: string) => Date.now() - Date.parse(time) < NEWS_MS;

/** Tells owners of each incident once. Every replica sees it, and the one that claims it sends. */
export class Notifier {
  /** Undefined when notifications are off, or there is nobody to notify. */
  static async create(options: NotifierOptions): Promise<Notifier | undefined> {
    const { config, database } = options;
    const enabled =
      config.getOptionalBoolean('mcad.notifications.enabled') ?? true;
    if (!enabled || !config.has('mcad.owners')) return undefined;
    return new Notifier(options, await IncidentStore.open(database));
  }

  /** The times of the incidents that this replica has taken up, by id. */
  private readonly known = new Map<string, string>();
  private readonly retries = new Set<NodeJS.Timeout>();
  private outbox = Promise.resolve();
  private tidiedAt = 0;
  private stopped = false;

  private constructor(
    private readonly options: NotifierOptions,
    private readonly store: IncidentStore,
  ) {}

  saw(cluster: string, seen: SeenObject): void {
    for (const incident of incidentsOf(cluster, seen)) {
      const { id, time, namespace } = incident;
      if (this.known.has(id) || !isNews(time)) continue;
      const groups = this.options.owners.of(cluster, namespace);
      if (!groups.length) continue;
      this.known.set(id, time);
      this.enqueue({ ...incident, groups }, 0);
    }
  }

  /** Resolves when all that is queued has had its try. */
  settled(): Promise<void> {
    return this.outbox;
  }

  /** Finishes the one that is being sent. The rest are found again after a restart. */
  async stop(): Promise<void> {
    this.stopped = true;
    await this.settled();
    this.retries.forEach(clearTimeout);
  }

  private enqueue(letter: OwnedIncident, failures: number) {
    this.outbox = this.outbox.then(async () => {
      if (this.stopped || !isNews(letter.time)) return;
      try {
        await this.tidy();
        if ((await this.deliver(letter)) === 'taken')
          this.retry(letter, failures, CLAIM_MS);
      } catch (error) {
        if (!failures) {
          this.options.logger.warn(
            `Could not notify "${letter.title}", and will try again`,
            error as Error,
          );
        }
        this.retry(
          letter,
          failures + 1,
          backoffDelay(failures, undefined, RETRY),
        );
      }
    });
  }

  private retry(letter: OwnedIncident, failures: number, delay: number) {
    const timer = setTimeout(() => {
      this.retries.delete(timer);
      this.enqueue(letter, failures);
    }, delay);
    this.retries.add(timer);
  }

  private async deliver(letter: OwnedIncident) {
    const { id, groups, topic, severity, title, message, path } = letter;
    const { config, notifications } = this.options;
    await this.checkRecipients(groups);
    const claim = await this.store.claim(id, Date.now());
    if (claim !== 'ours') return claim;
    const root =
      config.getOptionalString('mcad.notifications.pagePath') ?? '/mcad';
    let sent = false;
    try {
      await notifications.send({
        recipients: { type: 'entity', entityRef: groups },
        payload: {
          title: title.slice(0, LONGEST_TITLE),
          description: message,
          link: root.replace(/\/$/, '') + path,
          severity,
          topic,
          // If an answer is lost and this is sent again, Backstage replaces the first.
          scope: id,
        },
      });
      sent = true;
    } finally {
      await this.store.settle(id, sent);
    }
    return 'sent';
  }

  /** Backstage accepts a notification for a group that it has not read yet, and drops it. */
  private async checkRecipients(groups: string[]) {
    const { auth, catalog } = this.options;
    const { items } = await catalog.getEntitiesByRefs(
      { entityRefs: groups, fields: ['relations'] },
      { credentials: await auth.getOwnServiceCredentials() },
    );
    const reachesSomeone = items
      .flatMap(group => group?.relations ?? [])
      .some(({ type }) =>
        [RELATION_HAS_MEMBER, RELATION_PARENT_OF].includes(type),
      );
    if (!reachesSomeone) {
      throw new Error(`the catalog knows no member of ${groups.join(' or ')}`);
    }
  }

  private async tidy() {
    const now = Date.now();
    if (now - this.tidiedAt < HOUR_MS) return;
    await this.store.forgetBefore(now - MEMORY_MS);
    for (const [id, time] of this.known)
      if (!isNews(time)) this.known.delete(id);
    this.tidiedAt = now;
  }
}
