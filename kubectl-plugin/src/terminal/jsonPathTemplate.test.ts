import { jsonPathTemplate } from './jsonPathTemplate';

const data = {
  namespace: 'team-a',
  absent: undefined,
  items: [
    { name: 'a', priority: 5, demand: { 'nvidia.com/gpu': '2' }, held: true },
    { name: 'b', priority: 0, demand: { cpu: '1' } },
    { name: 'c\u001b[2J', priority: -1, demand: {} },
  ],
};

describe('a JSONPath template', () => {
  it.each([
    ['{.namespace}', 'team-a'],
    ['in {$.namespace}.', 'in team-a.'],
    ['{.items[*].priority}', '5 0 -1'],
    ['{.items[0].name}{.items[-1].priority}', 'a-1'],
    ['{.items[0:2].name}', 'a b'],
    ['{.items[::2].priority}', '5 -1'],
    ['{.items[1,0].name}', 'b a'],
    ["{.items[0]['name','priority']}", 'a 5'],
    ['{.items[0].demand.nvidia\\.com/gpu}', '2'],
    ['{.items[1].demand}', '{"cpu":"1"}'],
    ['{..cpu}', '1'],
    ["{.items[0].demand['nvidia\\.com/gpu']}", '2'],
    [
      '{.items.[0].name}{range .items[1]}{name}{.demand.}{end}',
      'ab{"cpu":"1"}',
    ],
    ['{.items[?(@.held!=false)].name}', 'a'],
    ['{.items[?(@.priority > 0.5)].name}', 'a'],
    ['{.items[?(@.name=="$.a")].name}', ''],
    ['{.items[?(@.demand.nvidia\\.com/gpu=="2")].name}', 'a'],
    ['{.items[?(@.name==$.items[1].name)].priority}', '0'],
    ['{.items..cpu}{..[1].name}', '1b'],
    ['{.items[?(@.name=="b")].priority}', '0'],
    ["{.items[?(@.name != 'b')].priority}", '5 -1'],
    ['{.items[?(@.priority>=0)].name}', 'a b'],
    ['{.items[?(@.held)].name}', 'a'],
    [
      '{range .items[:2]}{.name}{"\\t"}{$.namespace}{"\\n"}{end}',
      'a\tteam-a\nb\tteam-a\n',
    ],
    ['{range .items[:2]}{range .demand.*}{@},{end}{end}{"}"}', '2,1,}'],
    ['{.absent}{.no.such[3]}{.items[9]}{.constructor}', ''],
    ['{.items[2].name}', 'c\\u001b[2J'],
  ])('fills %s', (template, expected) => {
    expect(jsonPathTemplate(template).fill(data)).toBe(expected);
  });

  it.each([
    ['.name', 'in braces'],
    ['{.name', 'unclosed'],
    ['{range .items[*]}{.name}', 'has no {end}'],
    ['{.name}{end}', 'has no {range}'],
    ['{.items[x]}', 'cannot read the JSONPath {.items[x]}'],
    ['{.items[0}', 'cannot read the JSONPath {.items[0}'],
    ['{.items[?(@.name==b)]}', 'cannot read the JSONPath'],
  ])('refuses %s', (template, words) => {
    expect(() => jsonPathTemplate(template)).toThrow(words);
  });
});
