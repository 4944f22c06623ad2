import { typosIn } from './unknownFields';

const pod = {
  spec: {
    restartPolicy: 'Never',
    containers: [{ resouces: {}, restartPolicy: 'Never' }],
  },
};
const written = {
  apiVersion: 'example.test/v1',
  kind: 'Widget',
  spec: {
    restartPolicy: 'Never',
    creationTimestamp: null,
    roles: {
      a: { restartPolicy: 'Always', template: pod },
      'a.b': { colour: 'red', template: pod },
    },
  },
};
const warnings = field => [`unknown field "${field}"`];

it.each([
  ['spec.roles.a.template.spec.containers[0].resouces', true],
  ['spec.roles.a.b.colour', true],
  ['spec.roles.a.restartPolicy', true],
  ['spec.restartPolicy', false],
  ['spec.creationTimestamp', false],
  ['spec.roles.a.template.metadata', false],
])('%s is a typo: %s', (field, isTypo) => {
  expect(typosIn(warnings(field), written)).toEqual(
    isTypo ? [`unknown field "${field}"`] : [],
  );
});

it('leaves other warnings alone', () => {
  expect(typosIn(['spec.roles is deprecated'], written)).toEqual([]);
});
