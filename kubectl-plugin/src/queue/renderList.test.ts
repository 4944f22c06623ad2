import { running, screen, waiting } from '../__fixtures__/views';
import { renderList } from './renderList';

describe('the list', () => {
  const items = [waiting('big', 1, { priority: 10 }), running('train')];

  it('has a line for each wrapper', () => {
    expect(renderList({ namespace: 'team-a', items }, screen())).toEqual([
      'NAME   STAGE    POSITION  PRIORITY  PODS  AGE  REASON',
      'big    Waiting  1         10        0/1   5m   InsufficientResources',
      'train  Running  -         0         2/2   5m   -',
    ]);
  });

  it('names the namespace when it covers all', () => {
    const [heading, first] = renderList({ items }, screen());
    expect(heading).toMatch(/^NAMESPACE +NAME /);
    expect(first).toMatch(/^team-a +big /);
  });

  it('never cuts a name', () => {
    const name = 'x'.repeat(253);
    const lines = renderList({ items: [running(name)] }, screen({ width: 40 }));
    expect(lines[1]).toContain(name);
  });

  it('prints nothing when there is nothing', () => {
    expect(renderList({ items: [] }, screen())).toEqual([]);
  });
});
