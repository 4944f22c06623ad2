import { PluginHeader } from '@backstage/ui';
import { McadIcon } from './McadIcon';
import { Pages } from './Pages';
import { PLUGIN_TITLE } from './routes';
import { useLinks } from './useLinks';

/** The pages under the header that the new frontend system adds by itself. */
export function PagesWithHeader() {
  return (
    <main>
      <PluginHeader
        title={PLUGIN_TITLE}
        icon={<McadIcon />}
        titleLink={useLinks().overview()}
      />
      <Pages />
    </main>
  );
}
