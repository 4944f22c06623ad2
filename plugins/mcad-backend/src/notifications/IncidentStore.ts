import type { DatabaseService } from '@backstage/backend-plugin-api';

type Knex = Awaited<ReturnType<DatabaseService['getClient']>>;

const TABLE = 'notified_incidents';
/** After this long, a replica that claimed an incident and did not send it is taken to be dead. */
export const CLAIM_MS = 2 * 60_000;

const MIGRATIONS = [
  {
    name: '20261225-notified-incidents',
    up: (knex: Knex) =>
      knex.schema.createTable(TABLE, table => {
        table.string('id').primary();
        table.bigInteger('noticed_at').notNullable();
        table.bigInteger('claimed_at').notNullable();
        table.boolean('sent').notNullable();
      }),
    down: (knex: Knex) => knex.schema.dropTable(TABLE),
  },
];
type Migration = (typeof MIGRATIONS)[number];

/** Which incidents have been notified. The replicas of a backend share it through their database. */
export class IncidentStore {
  static async open(database: DatabaseService): Promise<IncidentStore> {
    const knex = await database.getClient();
    if (!database.migrations?.skip) {
      await knex.migrate.latest({
        migrationSource: {
          getMigrations: async () => MIGRATIONS,
          getMigrationName: ({ name }: Migration) => name,
          getMigration: async (migration: Migration) => migration,
        },
      });
    }
    return new IncidentStore(knex);
  }

  private constructor(private readonly knex: Knex) {}

  /** Of all who ask at once, one gets `ours`. That one has to `settle` the claim. */
  async claim(id: string, now: number): Promise<'ours' | 'taken' | 'sent'> {
    await this.knex(TABLE)
      .insert({ id, noticed_at: now, claimed_at: 0, sent: false })
      .onConflict('id')
      .ignore();
    const claimed = await this.knex(TABLE)
      .where({ id, sent: false })
      .where('claimed_at', '<', now - CLAIM_MS)
      .update({ claimed_at: now });
    if (claimed) return 'ours';
    return (await this.knex(TABLE).where({ id, sent: true }).first())
      ? 'sent'
      : 'taken';
  }

  /** Ends a claim. An incident that was not sent is free for the next to ask. */
  async settle(id: string, sent: boolean): Promise<void> {
    await this.knex(TABLE)
      .where({ id })
      .update(sent ? { sent } : { claimed_at: 0 });
  }

  async forgetBefore(time: number): Promise<void> {
    await this.knex(TABLE).where('noticed_at', '<', time).delete();
  }
}
