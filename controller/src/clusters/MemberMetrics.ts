// Gauges of each member. Only the leader talks to members, so only it has them.
import { ONE, readResources, type MemberSummary } from '@mcad/core';
import type { Registry } from 'prom-client';
import {
  addGauges,
  type Gauges,
  type Sample,
} from '../queue/metrics/cycleGauges';

function amounts(members: MemberSummary[], of: 'capacity' | 'used'): Sample[] {
  return members.flatMap(({ name: member, room }) =>
    (room ? [{ ...room, taints: [] }, ...room.taintedPools] : []).flatMap(
      pool =>
        [...readResources(pool[of])].map(([resource, amount]): Sample => [
          { member, resource, taints: pool.taints.join(',') },
          Number(amount) / Number(ONE),
        ]),
    ),
  );
}

const each =
  (value: (member: MemberSummary) => number) => (members: MemberSummary[]) =>
    members.map((member): Sample => [{ member: member.name }, value(member)]);

const GAUGES: Gauges<MemberSummary[]> = {
  mcad_member_ready: {
    help: '1 while the hub can reach a member and its controller runs',
    labelNames: ['member'],
    read: each(({ state }) => Number(state === 'Ready')),
  },
  mcad_member_cordoned: {
    help: '1 while a member is cordoned, or is being removed',
    labelNames: ['member'],
    read: each(({ cordoned }) => Number(!!cordoned)),
  },
  mcad_member_wrappers: {
    help: "The hub's wrappers that are at work on a member, or were when it was last seen",
    labelNames: ['member'],
    read: each(({ wrappers }) => wrappers),
  },
  mcad_member_capacity: {
    help: "What a member's ready, uncordoned nodes can allocate, in cores, bytes or devices, by their taints",
    labelNames: ['member', 'resource', 'taints'],
    read: members => amounts(members, 'capacity'),
  },
  mcad_member_used: {
    help: "What is taken of a member's capacity, by anyone's work",
    labelNames: ['member', 'resource', 'taints'],
    read: members => amounts(members, 'used'),
  },
};

export class MemberMetrics {
  private source?: { summary(): MemberSummary[] };

  constructor(registry: Registry) {
    addGauges(registry, GAUGES, () => this.source?.summary());
  }

  /** Reports a leader's members, until the function that it returns is called. */
  follow(source: { summary(): MemberSummary[] }): () => void {
    this.source = source;
    return () => (this.source = undefined);
  }
}
