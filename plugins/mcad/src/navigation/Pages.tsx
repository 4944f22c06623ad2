import { useAppLocation } from '@backstage/frontend-plugin-api';
import { Link } from '@backstage/ui';
import { readNameInPath, type ObjectAddress } from '@mcad/common';
import { Empty } from '../layout/Empty';
import { PageBody } from '../layout/PageBody';
import { OverviewPage } from '../overview/OverviewPage';
import { RolloutPage } from '../rollout/RolloutPage';
import { WrapperPage } from '../wrapper/WrapperPage';
import { useLinks } from './useLinks';

const OBJECT_PATH = /\/(wrappers|rollouts)\/([^/]+)\/([^/]+)\/([^/]+)$/;

function readPath(path: string) {
  const [, kind, ...parts] = OBJECT_PATH.exec(path) ?? [];
  try {
    const [cluster = '', namespace = '', name = ''] =
      parts.map(decodeURIComponent);
    const at: ObjectAddress = { cluster, namespace, ...readNameInPath(name) };
    return { kind, at };
  } catch {
    return undefined;
  }
}

/** Picks the page. It reads the path itself, so that it needs no router in either frontend system. */
export function Pages() {
  const overview = useLinks().overview();
  const path = useAppLocation().pathname.replace(/\/$/, '');
  const { kind, at } = readPath(path) ?? {};
  if (at && kind === 'wrappers') return <WrapperPage key={path} at={at} />;
  if (at && kind === 'rollouts') return <RolloutPage key={path} at={at} />;
  // The older system's links begin with the app's base path, and its location does not.
  if (overview.endsWith(path)) return <OverviewPage />;
  return (
    <PageBody>
      <Empty title="There is no such page">
        Check the address, or <Link href={overview}>go to the overview</Link>.
      </Empty>
    </PageBody>
  );
}
