import type { Overview } from '@mcad/client';
import { renderNotices } from '../queue/cells';
import { renderStatus } from '../queue/renderStatus';
import { paint, type Screen } from '../terminal/screen';
import { fitSections } from '../terminal/sections';
import { plural, wrap } from '../terminal/text';
import { rolloutSection } from './rolloutSection';

/** The queue, if it is installed, and the roll-outs below it. */
export function renderOverview(overview: Overview, screen: Screen): string[] {
  const { namespace, notices, queue, rollouts = [] } = overview;
  const sections = rolloutSection(overview, screen);
  if (queue) return renderStatus({ ...overview, queue }, screen, sections);
  const scope = namespace ? `Namespace ${namespace}:` : 'All namespaces:';
  const count = `${plural(rollouts.length, 'roll-out')}. The job queue is not installed.`;
  const head = [
    ...wrap(`${paint(screen, 'bold', scope)} ${count}`, screen.width),
    ...renderNotices(notices, screen),
  ];
  return [...head, ...fitSections(sections, screen.height - head.length)];
}
