import type { Target } from '../engine/generated/inspect.ts';
import type { Message } from '../engine/message.ts';
import type { Store } from '../state/store.ts';
import type { KeyHistoryQuery } from './follow-key-history.ts';
import type { KeyReference } from './shared.ts';

/** The node and database that the panels show. The map selects it. */
export interface InspectedNode {
  target: Target;
  hasReplica: boolean;
}

const defaultNode: InspectedNode = { target: { shard: 0, replica: false, db: 0 }, hasReplica: false };

/** The state that the inspector panels of one store share, wherever they are in the document. */
export class Inspection {
  node = defaultNode;
  /** The key that the eviction panel shows as evicted. */
  victim?: KeyReference;
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Without an argument, selects the first shard's primary. */
  selectNode({ target, hasReplica } = defaultNode): void {
    if (JSON.stringify({ target, hasReplica }) === JSON.stringify(this.node)) return;
    this.node = { target, hasReplica };
    this.#store.emitChange();
  }

  setVictim(victim?: KeyReference): void {
    if (victim?.name === this.victim?.name && victim?.db === this.victim?.db) return;
    this.victim = victim;
    this.#store.emitChange();
  }

  createKeyHistoryQuery({ name, db }: KeyReference): KeyHistoryQuery {
    const { target, hasReplica } = this.node;
    // After a failover, the primary is the node that began as the replica.
    const replica = target.replica || !hasReplica;
    return { name, shard: target.shard, db: db ?? target.db, replica, time: this.#store.player.now };
  }

  /** Pauses just after the inspected node's next slow cycle. Each node runs serverCron at its own times. */
  stepCycle(): void {
    const { player, runs, notices } = this.#store;
    const getCycleTime = async () =>
      (await runs.callSelected('inspect.getExpireCycles', this.node.target))?.result?.next ?? 0;
    player.stepCycle(getCycleTime).catch((error: Message) => notices.showError(error));
  }
}

const inspections = new WeakMap<Store, Inspection>();

export function getInspection(store: Store): Inspection {
  const inspection = inspections.get(store) ?? new Inspection(store);
  inspections.set(store, inspection);
  return inspection;
}
