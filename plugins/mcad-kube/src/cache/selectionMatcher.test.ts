import { NODES, PODS } from '../__fixtures__/resources';
import { selectionMatcher } from './selectionMatcher';

const pod = {
  metadata: {
    name: 'a,b',
    namespace: 'team',
    uid: 'u',
    resourceVersion: '1',
    creationTimestamp: '',
    labels: { app: 'train', 'mcad.dev/rank': '3' },
  },
  status: { phase: 'Running' },
};

describe('selectionMatcher', () => {
  it.each([
    ['app', true],
    ['!app', false],
    ['app=train, !other', true],
    ['app == serve', false],
    ['app!=serve,other!=x', true],
    ['app in (serve, train),mcad.dev/rank>2', true],
    ['app notin (serve,train)', false],
    ['mcad.dev/rank<3', false],
  ])('reads the labels %s', (labelSelector, matches) => {
    expect(selectionMatcher(PODS, { labelSelector })(pod)).toBe(matches);
  });

  it.each([
    ['status.phase!=Succeeded,status.phase!=Failed', true],
    ['status.phase==Pending', false],
    ['spec.nodeName=', true],
    ['spec.nodeName!=', false],
    ['spec.hostNetwork=false', true],
    ['metadata.name=a\\,b', true],
  ])('reads the fields %s', (fieldSelector, matches) => {
    expect(selectionMatcher(PODS, { fieldSelector })(pod)).toBe(matches);
  });

  it('minds the namespace of a namespaced type only', () => {
    expect(selectionMatcher(PODS, { namespace: 'other' })(pod)).toBe(false);
    expect(selectionMatcher(NODES, { namespace: 'other' })(pod)).toBe(true);
  });
});
