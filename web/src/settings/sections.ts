import type { Translate } from '../i18n/translator.ts';
import type { FormValues } from '../state/current-scenario.ts';

/** A section of the settings panel: its controls and its command buttons. */
export interface Section {
  id: string;
  title: string;
  open?: boolean;
  /** Controls in order, by the names that `findControl` takes. */
  names: string[];
  /** Every setting of this group that no section lists goes under "More". */
  group?: string;
  /** A summary of the current values, shown in the heading. */
  summary?: string;
  actions?: { label: string; command: string }[];
}

export function buildSections(t: Translate, values: FormValues, strategyLabel?: string): Section[] {
  const getText = (path: string) => values[path]?.text;
  const isEnabled = (path: string) => getText(path) === 'yes';
  const includeIf = <T>(condition: unknown, ...items: T[]) => (condition ? items : []);
  const joinParts = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(' · ');
  const lazyFreePaths = Object.keys(values).filter((path) => path.startsWith('config.lazyfree-'));
  return [
    {
      id: 'expiry',
      title: t('form.expiration', 'Expiration'),
      open: true,
      names: ['hz', 'active-expire-effort', 'strategy', ...includeIf(getText('strategy') === 'full-scan', 'scanEvery')],
      group: 'expiry',
      summary: joinParts(strategyLabel, `hz ${getText('config.hz')}`),
    },
    {
      id: 'eviction',
      title: t('form.eviction', 'Eviction'),
      open: true,
      names: ['maxmemory', 'maxmemory-policy'],
      group: 'eviction',
      summary: values['config.maxmemory']?.number
        ? joinParts(getText('config.maxmemory'), getText('config.maxmemory-policy'))
        : t('form.noLimit', 'no limit'),
    },
    {
      id: 'lazyfree',
      title: t('form.bigKeys', 'Big keys'),
      names: lazyFreePaths.map((path) => path.slice('config.'.length)),
      group: 'encoding',
      summary: lazyFreePaths.some(isEnabled) ? t('form.lazyFree', 'lazy free') : '',
    },
    {
      id: 'clients',
      title: t('form.clients', 'Clients and backend'),
      names: ['clients', 'maxmemory-clients', 'backendLatency'],
      summary: joinParts(getText('clients'), getText('backendLatency')),
      actions: [{ label: t('form.holdReplies', 'Hold 8 MB of replies for a second'), command: 'SIM REPLIES 8mb 1s' }],
    },
    {
      id: 'topology',
      title: t('form.topology', 'Replica and cluster'),
      names: [
        'shards',
        'replica',
        ...includeIf(isEnabled('replica'), 'replica.lag', 'replica.reads', 'replica.staleReads', 'repl-backlog-size'),
      ],
      summary: joinParts(
        isEnabled('replica') && t('form.replica', 'replica'),
        getText('shards') && t('form.shardCount', '{0} {0|shard|shards}', getText('shards') ?? 0),
      ),
      actions: includeIf(
        isEnabled('replica'),
        { label: t('form.disconnectReplica', 'Disconnect replica'), command: 'SIM LINK DOWN' },
        { label: t('form.reconnectReplica', 'Reconnect replica'), command: 'SIM LINK UP' },
        { label: t('form.resync', 'Resync'), command: 'SIM RESYNC' },
        { label: t('form.promote', 'Promote'), command: 'SIM PROMOTE' },
      ),
    },
    {
      id: 'persistence',
      title: t('form.persistence', 'Persistence'),
      names: ['appendonly', 'aof-use-rdb-preamble'],
      summary: isEnabled('config.appendonly') ? 'AOF' : '',
      actions: [
        { label: 'BGSAVE', command: 'BGSAVE' },
        { label: t('form.restartFromRdb', 'Restart from RDB'), command: 'SIM RESTART RDB' },
        ...includeIf(
          isEnabled('config.appendonly'),
          { label: 'BGREWRITEAOF', command: 'BGREWRITEAOF' },
          { label: t('form.restartFromAof', 'Restart from AOF'), command: 'SIM RESTART AOF' },
        ),
      ],
    },
    {
      id: 'machine',
      title: t('form.resources', 'Memory and CPU'),
      names: [
        'fragmentation',
        'allocatorQuantum',
        'baselineMemory',
        'costs',
        ...includeIf(isEnabled('costs'), 'costs.command', 'costs.wake', 'costs.expire', 'costs.evict', 'costs.free'),
      ],
      group: 'server',
      summary: isEnabled('fragmentation') ? 'RSS' : '',
      actions: includeIf(isEnabled('fragmentation'), { label: 'MEMORY PURGE', command: 'MEMORY PURGE' }),
    },
    {
      id: 'run',
      title: t('form.run', 'Run'),
      names: ['duration', 'seed', 'interval', 'sample', 'epoch'],
      summary: getText('duration'),
    },
    { id: 'description', title: t('form.description', 'Description'), names: ['title', 'about', 'credit'] },
  ];
}
