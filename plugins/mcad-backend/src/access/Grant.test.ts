import { mockServices } from '@backstage/backend-test-utils';
import { wrapperReadPermission } from '@mcad/common';
import { rulesetFor } from '../__fixtures__/rulesetFor';
import { Grant } from './Grant';
import { Owners } from './Owners';
import { createMcadConditionalDecision, mcadConditions } from './rules';

const ownersOf = (owners: any[]) =>
  Owners.fromConfig(mockServices.rootConfig({ data: { mcad: { owners } } }));
const owners = ownersOf([
  { group: 'Research', namespaces: ['lab', 'lab-*'], clusters: ['east'] },
]);

function grantOf(conditions: any) {
  return new Grant(
    { owners, ruleset: rulesetFor(owners) },
    {
      decision: createMcadConditionalDecision(
        wrapperReadPermission,
        conditions,
      ),
    },
  );
}

const { inCluster, inNamespace, isOwner } = mcadConditions;
const PLACES = ['east/lab', 'east/lab-1', 'east/label', 'west/lab'];

describe('a grant', () => {
  it.each([
    [
      isOwner({ claims: ['group:default/RESEARCH'] }),
      'east/lab east/lab-1',
      'east',
    ],
    [isOwner({ claims: ['user:default/research'] }), '', ''],
    [inNamespace({ namespaces: ['lab'] }), 'east/lab west/lab', 'east west'],
    [
      {
        allOf: [
          inCluster({ clusters: ['west'] }),
          inNamespace({ namespaces: ['lab'] }),
        ],
      },
      'west/lab',
      'west',
    ],
    [
      { not: inNamespace({ namespaces: ['lab'] }) },
      'east/lab-1 east/label',
      'east west',
    ],
  ])('of %j covers "%s" and reaches "%s"', (conditions, places, clusters) => {
    const grant = grantOf(conditions);
    const covered = PLACES.filter(place => {
      const [cluster, namespace] = place.split('/');
      return grant.covers({ cluster, namespace });
    });
    expect(covered.join(' ')).toBe(places);
    expect(['east', 'west'].filter(name => grant.reaches(name)).join(' ')).toBe(
      clusters,
    );
  });
});

describe('mcad.owners', () => {
  it('takes no regular expression', () => {
    expect(() => ownersOf([{ group: 'a', namespaces: ['team.+'] }])).toThrow(
      'mcad.owners[0].namespaces',
    );
  });
});
